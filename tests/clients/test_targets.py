"""Every kind of target, on a real loopback server. `nox -s oldest` runs this on old SDKs too."""

import importlib

import pytest
from sdks import SDKS, SENDS_THROUGH

from llm_effort import EffortWarning
from llm_effort.clients import attach

pytestmark = pytest.mark.filterwarnings(
    "ignore::llm_effort.EffortWarning", "ignore::DeprecationWarning"
)
# These follow from the body or the clock.
VARYING = {"content-length", "authorization", "x-amz-date", "x-amz-content-sha256"}
VARYING |= {"amz-sdk-invocation-id"}


@pytest.fixture(params=SDKS)
def sdk(request):
    return SDKS[request.param]


def fixed_headers(request):
    return {name: value for name, value in request.headers.items() if name.lower() not in VARYING}


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "stream"])
def test_an_attached_client_differs_only_in_the_effort(sdk, stream, server):
    sdk.ask(sdk.client(server.url), stream)
    client = sdk.client(server.url)
    attach(client, "high")
    sdk.ask(client, stream)
    plain, attached = server.requests
    assert attached.body == {**plain.body, **sdk.adds}
    assert (attached.path, fixed_headers(attached)) == (plain.path, fixed_headers(plain))


def test_a_package_stands_for_its_clients_and_falls_back_to_the_callers_request(sdk, server):
    earlier, seen = sdk.client(server.url), []
    package = importlib.import_module(SENDS_THROUGH.get(sdk.package, sdk.package))
    server.refuse(f'"{next(iter(sdk.adds))}"')
    with attach(package, "high", on_request=seen.append), pytest.warns(EffortWarning) as caught:
        sdk.ask(earlier, stream=True)
    sdk.ask(sdk.client(server.url), stream=True)
    refused, own, detached = server.bodies
    assert refused == {**own, **sdk.adds}
    assert own == detached
    assert "sent again as you wrote it" in str([str(each.message) for each in caught])
    assert [len(translation.changes) > 0 for translation in seen] == [True, False]
