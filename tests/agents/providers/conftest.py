import pytest

from agents import models
from tests.support.providers import KEY


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch):
    monkeypatch.setattr(models, "FIRST_BACKOFF", 0.001)
    # With no login of its own, Amazon's client would go looking for one.
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", KEY)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
