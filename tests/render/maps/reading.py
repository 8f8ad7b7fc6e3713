"""Reads a drawn map back."""

import re
from xml.etree import ElementTree

from pbm.render.maps.graphics.geometry import Box


def shapes(svg, **attributes):
    """The box round each closed or open figure that is painted so, in the order drawn."""
    found = []
    for path in ElementTree.fromstring(svg).iterfind(".//{*}path"):
        if all(path.get(name.replace("_", "-")) == value for name, value in attributes.items()):
            for figure in path.attrib["d"].split("M")[1:]:
                numbers = [float(number) for number in re.findall(r"-?[\d.]+", re.sub(r"[HV]-?[\d.]+", "", figure))]
                found.append(Box.bounding(list(zip(numbers[::2], numbers[1::2], strict=True))))
    return found


def letters(svg, **attributes):
    """What is written, without spaces."""
    texts = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return "".join(text.text for text in texts if all(text.get(name) == value for name, value in attributes.items()))
