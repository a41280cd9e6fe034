"""Chat templates of the forms that models are published with."""

from tests.rigs.models.language import CHAT_TEMPLATE

VARIABLES = {"bos_token": "<s>", "eos_token": "</s>"}

TEMPLATES = {
    "one form for all roles": CHAT_TEMPLATE,
    "a default system prompt": """
{%- if messages[0].role != 'system' %}<s>system
Be kind.</s>{% endif %}
{%- for each in messages %}{{ bos_token ~ each.role ~ '\\n' ~ each.content ~ eos_token }}
{%- endfor %}
{%- if add_generation_prompt %}<s>assistant
{% endif %}""",
    "trimming, and a date": """
{{- bos_token }}Today: {{ strftime_now('%Y') if strftime_now is defined else 'long ago' }}
{% for each in messages %}
    [{{ each.role }}] {% generation %}{{ each.content | trim }}{% endgeneration %}{{ eos_token }}
{% endfor %}[assistant]""",
    "the system prompt inside the first message": """
{%- set has_system = messages[0].role == 'system' %}
{%- for each in messages[has_system | int:] %}
{%- set start = '((' ~ messages[0].content ~ '))\\n' if has_system and loop.first else '' %}
{%- if each.role == 'user' %}{{ bos_token }}Q: {{ (start ~ each.content).strip() }} A:
{%- else %} {{ each.content.strip() }} {{ eos_token }}{% endif %}
{%- endfor %}""",
    "no system prompt": """
{%- for each in messages %}
{%- if each.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}
{{- each.content }}{{ eos_token }}
{%- endfor %}""",
    "thoughts are left out": """
{%- for each in messages %}
{%- set text = each.content | trim %}
{%- if each.role == 'assistant' and '</think>' in text %}
{%- set text = text.split('</think>')[-1].lstrip('\\n') %}
{%- endif %}<s>{{ each.role }}: {{ text }}</s>
{%- endfor %}<s>assistant: <think>""",
}
