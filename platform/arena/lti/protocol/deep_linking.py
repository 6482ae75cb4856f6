"""The signed answer with which a lecturer's choice becomes an activity."""

from typing import Any, cast

from pylti1p3.deep_link import DeepLink, TDeepLinkData
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem as PlatformsLineItem

from arena.lti.models import LineItem, Platform
from arena.lti.protocol.keys import registration_of
from arena.lti.protocol.launches import Launch


class _Answer(DeepLink):
    def get_message_jwt(self, resources: Any) -> dict[str, object]:
        """Leaves out the `data` claim where the platform sent none. The library would send a null."""
        return {
            name: value for name, value in super().get_message_jwt(resources).items() if value is not None
        }


def signed_activity(
    platform: Platform,
    launch: Launch,
    url: str,
    title: str,
    milestone_id: int | None,
    column: LineItem | None,
) -> str:
    activity = DeepLinkResource().set_url(url).set_title(title)
    if milestone_id:
        activity.set_custom_params({"milestone": str(milestone_id)})
    if column:
        activity.set_lineitem(
            PlatformsLineItem().set_tag(column.tag).set_label(column.label).set_score_maximum(column.maximum)
        )
    answer = _Answer(
        registration_of(platform), launch.deployment_id, cast(TDeepLinkData, launch.deep_linking)
    )
    return answer.get_response_jwt([activity])
