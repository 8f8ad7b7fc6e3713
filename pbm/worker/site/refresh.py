"""Keeps up to date each site that `pbm site` has written. A campaign without one costs one look at the disk."""

from functools import partial

from pbm.engine.notes import Note, note
from pbm.store.models import Campaign
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.site.manifest import incident_key, progress_of, read_manifest, site_folder


def refresh_sites(club: Club) -> None:
    for campaign in list(Campaign.select()):
        folder = site_folder(club.home, campaign.name)
        if not folder.is_dir():
            incidents.clear(incident_key(campaign.name))
            continue
        with incidents.isolated(club, partial(_failed, club, campaign)):
            manifest = read_manifest(folder)
            if manifest.progress != progress_of(campaign):
                from pbm.worker.site.write import write_site

                write_site(club, campaign, manifest.digests)


def _failed(club: Club, campaign: Campaign, why: Note) -> None:
    incidents.report(club, incident_key(campaign.name), note("trouble_site", name=campaign.name, why=why), campaign)
