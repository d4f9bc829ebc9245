"""For tests that need a JDK and the files of ``make java-data``. They never download those."""

import shutil

import platformdirs
import pytest

from expecto_tasks.core.files import atomic_write
from expecto_tasks.defects4j.artifacts import JARS, RELEASES, cached_path, find_present

ARTIFACTS = [*JARS.values(), *(artifact for release in RELEASES.values() for artifact in release)]


def _provide(artifact):
    """The tests have a cache of their own, and a plain ``make java-data`` fills the user's."""
    theirs = platformdirs.user_cache_path("expecto-tasks") / "java" / artifact.name
    if not find_present(artifact) and theirs.is_file():
        with atomic_write(cached_path(artifact)) as file:
            file.write(theirs.read_bytes())
    return find_present(artifact)


needs_java = pytest.mark.skipif(
    not (shutil.which("javac") and all(map(_provide, ARTIFACTS))), reason="install a JDK and run `make java-data`"
)
