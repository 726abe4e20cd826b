function saveSamples(folder)
  % The same variables in each format that Octave's save writes.
  s.scalar = 1.5; s.matrix = [1 2 NaN; 4 -Inf pi]; s.cube = reshape(1:12, 2, 3, 2);
  s.whole = [0 1; 255 3]; s.flag = true; s.flags = [true false false; false true true];
  s.complex = [1+2i, 3; 4, 5-1i]; s.single = single([1.1 2]); s.small = int8(-3);
  s.large = uint64([1 2 3; 4 5 intmax('uint64')]);
  s.range = 0:0.1:0.3; s.diagonal = eye(2, 3); s.permutation = eye(3)(:, [2 3 1]);
  s.found = find([0 1 1]); s.empty = []; s.none = zeros(0, 3); s.sparse = sparse([1 0 3; 0 2 0]);
  s.text = "two lines\n# name: x"; s.blank = ''; s.rows = ['abc'; 'def'];
  s.cell = {1, 'x', {}; [1 2], 1i, struct()}; s.struct.inner.field = 'x';
  s.structs = struct('p', {1, 2});
  for format = {'text', 'binary', 'v6', 'v7', 'zip'}
    save(['-' format{1}], fullfile(folder, [format{1} '.mat']), '-struct', 's');
  end
  save('-v4', fullfile(folder, 'v4.mat'), '-struct', 's', 'whole');

  offset = 2; anonymous = @(x) x + offset; named = @sin; mask = s.sparse > 1;
  save(fullfile(folder, 'others.txt'), 'anonymous', 'named', 'mask');
  t.unit = '25 °C'; t.face = 'hi 😀!'; t.rows = ['é1'; 'ü2']; t.inside = {struct('unit', 'µm')};
  t.has_object = true; t.first = 1; t.object = inline('x + 1'); t.last = 2;
  for format = {'text', 'binary', 'v6', 'v7'}
    file = fullfile(folder, ['odd-' format{1}]);
    try
      save(['-' format{1}], file, '-struct', 't');
    catch  % Octave 10 writes no object to a MAT file
      plain = setfield(rmfield(t, 'object'), 'has_object', false);
      save(['-' format{1}], file, '-struct', 'plain');
    end
  end
  save('-v7', fullfile(folder, 'mask.mat'), 'mask', 'offset');
  table = s.matrix;
  save('-ascii', '-double', fullfile(folder, 'ascii.txt'), 'table');
  csvwrite(fullfile(folder, 'written.csv'), table);
end
