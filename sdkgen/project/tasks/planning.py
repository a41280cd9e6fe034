"""Checks a task's settings against the model, and fills in what they leave out."""

from dataclasses import replace

from sdkgen.errors import BadInputError
from sdkgen.project.tasks.answers import plan_classification, plan_embedding
from sdkgen.project.tasks.generation import plan_generation
from sdkgen.project.tasks.pictures import plan_picture
from sdkgen.project.tasks.ports import Ports
from sdkgen.project.tasks.settings import TASKS, TaskSettings
from sdkgen.project.tasks.text import TEXT_TASKS, plan_text
from sdkgen.tasks.spec import Tasks, TextInput
from sdkgen.tasks.tokenizer.facts import read_facts

_TASKS_OF_TABLE = {
    "embedding": ("text-embedding",),
    "classification": ("text-classification", "image-classification"),
    "generation": ("text-generation",),
}


def plan_tasks(settings: TaskSettings, ports: Ports) -> Tasks:
    try:
        return _plan(settings, ports)
    except BadInputError as error:
        raise BadInputError(f"{ports.spec.file_name}: {error}") from None


def _plan(settings: TaskSettings, ports: Ports) -> Tasks:
    task = next((name for name in TASKS if name == settings.task), None)
    for table, owners in _TASKS_OF_TABLE.items():
        if getattr(settings, table).model_fields_set and task not in owners:
            wanted = " or ".join(f'task = "{name}"' for name in owners)
            raise BadInputError(f"The table {table} needs {wanted}. Set that, or remove it.")
    if task in TEXT_TASKS and settings.text is None:
        raise BadInputError(f"{task} needs a tokenizer. Set text.tokenizer to a tokenizer.json.")
    if task == "image-classification" and len(settings.images) != 1:
        raise BadInputError(
            f"{task} needs exactly one picture input. Describe it in a table images.INPUT, "
            "where INPUT is that input's name."
        )
    text = generation = None
    if settings.text:
        facts = read_facts(settings.text.tokenizer)
        text = plan_text(settings.text, facts, ports, task)
        if task == "text-generation":
            generation = plan_generation(settings.generation, text, facts, ports)
    pictures = tuple(plan_picture(name, table, ports) for name, table in settings.images.items())
    tasks = Tasks(task, text, pictures, generation=generation)
    if task is None:
        return tasks
    _refuse_unfilled_inputs(tasks, ports)
    if generation:
        return tasks
    if task == "text-embedding":
        if settings.embedding.one_at_a_time:
            tasks = replace(tasks, text=_one_at_a_time(tasks))
        return replace(tasks, embedding=plan_embedding(settings.embedding, ports))
    return replace(tasks, classification=plan_classification(settings.classification, ports))


def _one_at_a_time(tasks: Tasks) -> TextInput:
    assert tasks.text is not None
    if tasks.text.fixed_batch > 1:
        raise BadInputError(
            f"The model takes exactly {tasks.text.fixed_batch} texts in a run. "
            "Remove embedding.one_at_a_time."
        )
    return replace(tasks.text, fixed_batch=1)


def _refuse_unfilled_inputs(tasks: Tasks, ports: Ports) -> None:
    if (text := tasks.text) and text.ids is not None:
        filled = {text.ids, text.mask, text.type_ids, text.positions}
        fix = "If it holds a mask, type ids or positions, name it in text.mask, text.type_ids or "
        fix += "text.positions. "
        if generation := tasks.generation:
            filled |= {generation.branch, *(tensor.past for tensor in generation.cache)}
            fix = "If it holds a mask or positions, name it in text.mask or text.positions. If it "
            fix += "is part of the cache, set generation.past to what those names start with. "
        fix += "Otherwise remove task, and use the tokenizer with run."
    else:
        filled = {tasks.pictures[0].name}
        fix = "Remove task, and give the prepared picture to run."
    for port in ports.spec.inputs:
        if port.name not in filled and not port.is_optional:
            raise BadInputError(f"{tasks.task} cannot fill the input {port.name!r}. {fix}")
