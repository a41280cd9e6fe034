"""The system locales that a model's text operators need."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from onnx import AttributeProto, NodeProto

from sdkgen.inspection.findings import Deployment, Finding
from sdkgen.inspection.operators import PlacedNode, text_of
from sdkgen.schema.releases import version_numbers

_DEFAULT = "en_US.UTF-8"
_EVERYWHERE = ("", "C", "POSIX")
_ANY_LANGUAGE = "C.UTF-8"
_ON_ANDROID = (*_EVERYWHERE, _ANY_LANGUAGE, _DEFAULT)
_FIRST_TO_ASK_ONLY_FOR_CASE = (1, 27)
_FIX = (
    'Give the node the attribute locale = "C", which every system has. Letters other than A to Z '
    "may then keep their case, so change theirs in the app."
)


def locale_findings(normalizers: Iterable[PlacedNode], deployment: Deployment) -> Iterator[Finding]:
    first_users: dict[str, str] = {}
    for placed in normalizers:
        if _needs_locale(placed.node, deployment.runtime):
            named = (text_of(item.s) for item in placed.node.attribute if item.name == "locale")
            first_users.setdefault(next(named, _DEFAULT), placed.label)
    for locale, node in first_users.items():
        if locale in _EVERYWHERE or (locale == _ANY_LANGUAGE and not deployment.on_ios):
            continue
        problem = f"The locale {locale} is needed by {node}, which fails without it."
        if deployment.on_android and locale not in _ON_ANDROID:
            yield Finding("error", "NEEDS_LOCALE", f"{problem} Android does not have it.", _FIX)
        else:
            yield Finding("warning", "NEEDS_LOCALE", f"{problem} {_who_lacks(locale)}", _FIX)


def _needs_locale(node: NodeProto, runtime: str) -> bool:
    given = defaultdict(AttributeProto, {item.name: item for item in node.attribute})
    changes_case = given["case_change_action"].s not in (b"", b"NONE")
    ignores_case, has_stopwords = not given["is_case_sensitive"].i, bool(given["stopwords"].strings)
    if version_numbers(runtime) < _FIRST_TO_ASK_ONLY_FOR_CASE:
        return changes_case or ignores_case or has_stopwords
    return changes_case or (ignores_case and has_stopwords)


def _who_lacks(locale: str) -> str:
    if locale == _ANY_LANGUAGE:
        return "iOS is not known to have it."
    on_android = "Android has it, but " if locale == _DEFAULT else ""
    return f"{on_android}Linux has it only if it was installed, and an iPhone may not."
