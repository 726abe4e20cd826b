"""Rewrite what Python has no counterpart for into plainer Octave, before anything runs.

The rewritten text is traced and translated. The Python is compared with the text as it was written,
so a rewrite is verified with the translation. Every line keeps its number.
"""

from pyported.migrate.sources import Folder
from pyported.migrate.translate.rewrites.argument_blocks import without_argument_blocks
from pyported.migrate.translate.rewrites.evaluations import without_eval
from pyported.migrate.translate.rewrites.input_parsers import without_input_parsers
from pyported.migrate.translate.rewrites.nested import lift_nested_functions
from pyported.migrate.translate.rewrites.spellings import in_plain_spellings
from pyported.migrate.translate.rewrites.strings import with_characters
from pyported.migrate.translate.rewrites.unset_outputs import without_unset_outputs
from pyported.migrate.translate.rewrites.validators import with_plain_validators
from pyported.migrate.translate.rewrites.workspace import make_functions_of_scripts


def rewrite(folder: Folder) -> None:
    """Change ``folder``."""
    for name in list(folder.sources):
        # Not a rewrite: with no outputs, what it displays is compared, so Octave must run this too.
        if (text := without_unset_outputs(folder, name)) != folder.sources[name].text:
            folder.set_text(name, text)
        folder.rewrite(name, without_eval(folder.sources[name], folder.originals))
        folder.rewrite(name, in_plain_spellings(folder.sources[name], folder.originals))
        folder.rewrite(name, with_characters(folder.sources[name], folder.originals))
        folder.rewrite(name, without_argument_blocks(folder.sources[name]))
        folder.rewrite(name, with_plain_validators(folder.sources[name], folder.originals))
        folder.rewrite(name, without_input_parsers(folder.sources[name]))
    make_functions_of_scripts(folder)
    for name in list(folder.sources):
        lift_nested_functions(folder, name)
