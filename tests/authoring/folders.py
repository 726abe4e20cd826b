import json
from textwrap import dedent

HEAD = "import numpy as np\nfrom pyported.assignments import *\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))
    return folder


def assignment(folder, functions, files, code="", settings=""):
    text = f"assignment = Assignment(format=1, name='hw', functions=[{functions}], {settings})\n"
    return write(folder, {**files, "assignment.py": HEAD + dedent(code) + "\n" + text})


def statuses(cli, submission, folder):
    result = json.loads(cli("check", submission, "-a", folder, "--json").stdout)
    return {part["name"]: part["status"] for part in result["parts"]}
