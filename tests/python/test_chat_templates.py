"""A template that fixed texts cannot replace is refused by name."""

import pytest
from tokenizers import AddedToken, Tokenizer, normalizers

from sdkgen.errors import BadInputError
from tests.rigs.models import language, with_tasks


def each(body):
    return f"{{% for each in messages %}}{body}{{% endfor %}}"


@pytest.fixture
def plan(tmp_path):
    language.write_language_project(tmp_path, language.language_model("no-cache"))

    def planned(template):
        (tmp_path / "chat_template.jinja").write_text(template)
        return with_tasks.planned(tmp_path).models[0].tasks.generation.chat.format

    return planned


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{% for %}", "not valid Jinja"),
        (each("{{ each.content }}{{ strftime_now('%Y') }}"), "'strftime_now' is undefined"),
        ("{{ raise_exception('Only tools') }}", "refuses a plain conversation: Only tools"),
        ("{{ messages[-1].content }}", "does not write each message once"),
        (each("{{ each.content | lower }}"), "does not write each message once"),
        (each("Round {{ loop.index }}: {{ each.content }}"), "depends on more than"),
        (each("{{ each.content | replace('<br>', ' ') }}"), "depends on more than.*'.*'.*<br>"),
        ("{{ messages.__class__.__mro__ }}", "is unsafe"),
    ],
)
def test_a_template_that_does_not_fit(plan, template, words):
    with pytest.raises(BadInputError, match=rf"chat_template\.jinja\. .*{words}.*only `complete`"):
        plan(template)


def test_a_template_that_drops_the_system_prompt_takes_none(plan):
    assert plan(each("{{ each.content if each.role != 'system' }}.")).system is None


def test_a_special_token_that_is_found_only_after_normalizing(plan, tmp_path):
    tokenizer = Tokenizer.from_str(language.tokenizer().to_str())
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.add_special_tokens([AddedToken("</s>", normalized=True)])
    tokenizer.save(str(tmp_path / "bytes.json"))

    with pytest.raises(BadInputError, match=r"It writes '</s>', which tokenizer\.json must mark"):
        plan(each("{{ each.content }}</s>"))
