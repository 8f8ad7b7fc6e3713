"""Time zones, as a GM names them."""

from zoneinfo import ZoneInfo, available_timezones

from pbm.engine.text import folded_words

_ZONE_OF_LANGUAGE = {"it": "Europe/Rome", "pl": "Europe/Warsaw"}


def local_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except (KeyError, ValueError, OSError):
        return "UTC"


def likely_zone(language: str) -> str:
    """A rented server is set to UTC wherever its club plays."""
    zone = local_zone()
    return _ZONE_OF_LANGUAGE.get(language, zone) if zone.endswith("UTC") else zone


def zone_meant(typed: str, language: str) -> str | None:
    """From a zone's name in any case, or from its city, in English or in this language."""
    from babel.dates import get_timezone_location

    zones, wanted = sorted(available_timezones(), key=lambda zone: ("/" not in zone, zone)), folded_words(typed)
    if exact := next((zone for zone in zones if zone.lower() == typed.lower()), None):
        return exact
    # Not Etc/GMT+1 and its like, whose sign is the opposite of what people mean.
    for zone in (zone for zone in zones if "/" in zone and not zone.startswith("Etc/")):
        city = get_timezone_location(ZoneInfo(zone), locale=language, return_city=True)
        if wanted in (folded_words(city), folded_words(zone.rpartition("/")[2].replace("_", " "))):
            return zone
    return None
