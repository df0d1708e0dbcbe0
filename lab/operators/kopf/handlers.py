"""Announces each Notice on a board, which is a web service. kopf's settings are left as they are."""

import dataclasses
import os
from typing import Any

import aiohttp
import kopf

# The group is a setting, so that each copy in a cluster can have its own CRD.
NOTICES = (os.environ["API_GROUP"], "v1", "notices")
BOARD_URL = os.environ["BOARD_URL"]
# kopf would wait a minute before each new try.
BACKOFF_SECONDS = 4


@kopf.on.login()
def login(**kwargs: Any) -> kopf.ConnectionInfo:
    # kopf finds the API server by its DNS name, and the lab has no DNS.
    server = "https://{KUBERNETES_SERVICE_HOST}:{KUBERNETES_SERVICE_PORT}".format_map(os.environ)
    return dataclasses.replace(kopf.login_with_service_account(**kwargs), server=server)


@kopf.on.resume(*NOTICES, backoff=BACKOFF_SECONDS)
@kopf.on.create(*NOTICES, backoff=BACKOFF_SECONDS)
@kopf.on.update(*NOTICES, backoff=BACKOFF_SECONDS)
async def announce(spec: kopf.Spec, **_: Any) -> None:
    query = {"text": spec["text"], "days": int(spec["days"])}
    async with aiohttp.request("GET", BOARD_URL, params=query) as answer:
        answer.raise_for_status()
