import pytest

from memory.importing.items import Choices
from memory.importing.sources import Upload
from tests.importing.samples import as_bytes


@pytest.fixture
def bring(workspace, scope):
    def imported(content, name="file.json", into=scope, choices=None, **options):
        return workspace.importer.run(Upload(name, as_bytes(content)), into, choices or Choices(), **options)

    return imported
