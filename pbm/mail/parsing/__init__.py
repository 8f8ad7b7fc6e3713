"""From the bytes of a mail to its headers, text and files."""
