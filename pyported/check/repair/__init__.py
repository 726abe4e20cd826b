"""Explain a failure that no listed mistake fits: by a repair, or else by a cause or a condition.

=================  ===========================================================================
``explainer``      The steps below, for each failing part of one answer
``likeness``       Which answers are alike enough to share that work
``shrink``         A smaller failing input
``fresh``          Cases that were not graded, on which a repair or a condition is checked
``repairer``       Sets up the search for one function, and proves what it finds
``unreadable``     Edits that make code parse
``search``         Best-first search over ``candidate`` versions. ``ordering`` ranks the edits
                   of one version by fault localisation, and ``leads`` picks those to go on from
``edits``          What an edit is; ``borrowed`` makes edits from the reference's pieces
``octave_edits``   Octave's edits, with ``octave_statements``, ``octave_terms``, ``octave_scalars``
                   and ``octave_text``
``python_edits``   Python's, with ``python_expressions``, ``python_statements`` and ``python_text``
``trials``         Runs candidates; ``octave_trials`` and ``python_trials`` run them in batches,
                   and ``octave_definitions`` makes the text of an Octave candidate
``scores``         How near a result is, by the ``sketch`` that ``python_batch`` also makes
``causes``         What the text shows (``octave_faults``, ``python_faults``), and what one run
                   shows (``python_watch``)
``symptoms``       What the wrong results have in common
``conditions``     What the failing inputs have in common
=================  ===========================================================================
"""
