"""The post-battle sequence: injuries, experience and exploration."""
