"""Explain a failure that no listed mistake fits: by a repair, or else by when it happens.

=====================  =======================================================================
``explainer``          The steps below, for each failing part of one answer
``fresh``              Cases that were not graded, on which a repair or a condition is checked
``search``             Best-first search over edits, in the order of fault localisation
``edits``              What an edit is; ``borrowed`` makes edits from the reference's expressions
``octave_edits``       The edits of expressions; ``octave_statements`` and ``octave_text`` serve it
``python_edits``       The same, with ``python_statements`` and ``python_text``
``trials``             Scores of candidates; ``octave_trials`` and ``python_trials`` run batches
``sketch``             A quick stand-in for a result, which ``python_batch`` makes in the sandbox
``conditions``         What the failing inputs have in common
``shrink``             A smaller failing input
=====================  =======================================================================
"""
