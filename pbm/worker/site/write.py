"""Writes a site's files, passing over those that would come out the same."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic_core import to_json

from pbm.store.models import Campaign
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.site.manifest import Manifest, incident_key, progress_of, site_folder, write_manifest
from pbm.worker.site.pages import PAGE_PATTERNS, pages_of


def write_site(club: Club, campaign: Campaign, earlier: Mapping[str, str]) -> Path:
    """`earlier` has the digests of the files that may be kept. Returns the first page."""
    referee, folder = Referee(club, campaign), site_folder(club.home, campaign.name)
    renderer = Renderer(club.home, referee.game, campaign.language, club.settings.timezone)
    # Their pdf/base.html makes a web page of a document such as the guide.
    renderer.folders = [*(one / "site" / "documents" for one in renderer.folders), *renderer.folders]
    templates = [path.stat().st_mtime_ns for path in files_in(renderer.folders, "site/**/*").values()]
    pages, digests = pages_of(referee), {}
    (folder / "static").mkdir(parents=True, exist_ok=True)

    def is_stale(name: str, *sources: object) -> bool:
        digests[name] = hashlib.sha256(to_json([templates, campaign.language, *sources])).hexdigest()
        return earlier.get(name) != digests[name] or not (folder / name).exists()

    for path in (files_in(renderer.folders, "fonts/*") | files_in(renderer.folders, "site/static/*")).values():
        if is_stale(name := f"static/{path.name}"):
            (folder / name).write_bytes(path.read_bytes())
    for name, (template, context) in pages.items():
        if is_stale(name, context):
            (folder / name).write_bytes(renderer.page(template, context).encode())
    # Of a turn that was rewound, or a player who has left.
    for path in [path for pattern in PAGE_PATTERNS for path in folder.glob(pattern) if path.name not in pages]:
        path.unlink()
    write_manifest(folder, Manifest(progress=progress_of(campaign), digests=digests))
    incidents.clear(incident_key(campaign.name))
    return folder / "index.html"


def files_in(folders: Sequence[Path], pattern: str) -> dict[Path, Path]:
    """By their path within a template folder. One in an earlier folder overrides the others."""
    found = ((folder, path) for folder in reversed(folders) for path in sorted(folder.glob(pattern)))
    return {path.relative_to(folder): path for folder, path in found if path.is_file()}
