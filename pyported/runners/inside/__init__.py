"""The servers that run inside a worker, one for each language.

A server says ``ready VERSION``. For each byte it then reads, it forks a child to run the job in
its box, and waits. It never reads a job, a program or a result itself, so its children inherit
nothing of one another. A child lets go of the server's pipes before anything else, and appends one
record a call to the results file: a cell of the outputs, or a struct that describes the error.
A record's name says whether the call was ``mutated_or_odd_type``, as ``Outcome`` defines it.

A fork costs more than most jobs, so a child then stops itself and the server says ``paused``. The
byte ``r`` resumes it for another job, and ``e`` ends it. Once a child has ended, the server says
``clean`` if no other process is left, else ``dirty``.

Octave takes longer to list the program's files than to run most jobs, so the byte says who lists
them: ``s`` the server, for later jobs too; ``c`` the child; ``-`` nobody, as they are unchanged.
"""
