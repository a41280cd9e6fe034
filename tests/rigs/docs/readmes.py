"""The snippets of a generated README, as programs."""

import re


def snippets(readme: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)


def open_sizes(readme: str) -> list[str]:
    """The variables that the README asks its reader to set."""
    asked = "".join(re.findall(r"sizes of your data first: (.*)", readme))
    return list(dict.fromkeys(re.findall(r"`(\w+)`", asked)))


def java_program(readme: str, package: str, **sizes: int) -> dict[str, str]:
    """A class Readme, whose `all` does every call with every source. Other open sizes are 1."""
    blocks = snippets(readme, "java")
    sources = [block for block in blocks if block.startswith("ModelSource source")]
    calls = [block for block in blocks if block not in sources]
    context = "android.content.Context context, " if "(context" in readme else ""
    program = f"""
        package readme;
        import {package}.*;
        import java.io.File;
        public class Readme {{
          {"".join(f"static long {name} = {sizes.get(name, 1)};" for name in open_sizes(readme))}
          public static void all({context}File folder) {{
            {"".join(f"{{ {source} call(source); }}" for source in sources)}
          }}
          static void call(ModelSource source) {{ {"".join(calls)} }}
        }}
    """
    return {"readme/Readme.java": program}


def java_task_program(readme: str, package: str) -> dict[str, str]:
    """A class Readme, whose `tasks` runs the snippets that the README leads with."""
    blocks = snippets(readme.partition("## Add it")[0], "java")
    on_android = "android.content.Context context, android.net.Uri photo"
    given = on_android if "(context" in readme else "File folder, File photo"
    program = f"""
        package readme;
        import {package}.*;
        import java.io.File;
        public class Readme {{
          public static void tasks({given}) {{
            {"".join(blocks)}
          }}
        }}
    """
    return {"readme/Readme.java": program}
