"""Grade a class: schedule its submissions, store the results, resume, and bundle for Gradescope."""
