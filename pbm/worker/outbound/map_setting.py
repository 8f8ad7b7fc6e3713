"""What a campaign's maps are drawn with: the size of paper, and the club's picture as it was last read."""

from pbm.club.campaign import CampaignFiles
from pbm.club.campaign_settings import MapSettings
from pbm.engine.protocol import View
from pbm.store.models import Campaign, Document

# Stored beside the documents that show it, though no mail carries it by itself.
_PICTURE = "map picture"


def keep_picture(campaign: Campaign, files: CampaignFiles) -> None:
    Document.delete().where(Document.campaign == campaign, Document.file_name == _PICTURE).execute()
    if files.picture:
        Document.create(campaign=campaign, turn=0, file_name=_PICTURE, template="", language="", context=files.picture)


def map_setting(campaign: Campaign) -> View:
    settings = MapSettings.model_validate(campaign.settings.get("map", {}))
    kept = settings.picture and Document.get_or_none(Document.campaign == campaign, Document.file_name == _PICTURE)
    return {"paper": settings.paper, "picture": kept.context if kept else None}
