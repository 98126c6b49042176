import pytest

from tests.support.postbox import SENDER, SITE, smtp_server


@pytest.fixture
def postbox(settings):
    with smtp_server() as server:
        settings.EMAIL_URL = f"smtp://127.0.0.1:{server.port}"
        settings.DEFAULT_FROM_EMAIL, settings.PUBLIC_URL = SENDER, SITE
        yield server


@pytest.fixture
def get(client):
    """The JSON of an API route, or the text of a page, which must answer with `status`."""

    def ask(path, status=200, **parameters):
        response = client.get(path, parameters) if parameters else client.get(path)
        assert response.status_code == status, response.content.decode()
        return response.json() if path.startswith("/api/") else response.content.decode()

    return ask
