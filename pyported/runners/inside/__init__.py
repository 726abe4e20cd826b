"""The servers that run inside a worker, one for each language.

A server first says ``ready VERSION``. It then reads orders, one byte each:

=====  ==========================================================================================
``s``  List the program's files, keep the listing for later jobs, and fork a child for the job.
``c``  Fork a child, which lists the files itself.
``-``  Fork a child. The files have the names that the server has listed.
``r``  Resume the paused child for another job.
``e``  End the paused child.
``i``  Python only: import the module that the rest of the line names, and reply ``imported``.
=====  ==========================================================================================

Only Octave lists files. That takes longer than most jobs, and so does a fork: hence the orders.

The server never reads a job, a program or a result, so a child inherits nothing from an earlier
one. A child first closes the server's pipes. For each call it appends a record to the results
file: a cell of the outputs, or a struct that describes the error. The record is named
``mutated_or_odd_type`` if that field of ``Outcome`` applies. A text named ``doubts`` gives that
field for the records after it. A child that cannot set up its job
writes the reason instead, named ``not_started``.

After its job the child stops itself, and the server replies ``paused``. If the child has ended
instead, the server replies ``killed`` after a SIGKILL, ``clean`` if no other process is left, or
else ``dirty``. Nothing in the sandbox can send SIGKILL, so it is taken to come from outside.
"""
