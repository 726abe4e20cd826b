function check_answers()
% Checks your answers on the sample cases. In MATLAB or Octave, go to this folder and run:
%
%     check_answers
%
% Grading uses other cases too, so solve each task in general.

parts = sample_parts();
passed = 0;
for k = 1:numel(parts)
    problem = first_problem(parts{k});
    if isempty(problem) && isempty(parts{k}.positions)
        fprintf('runs  %s\n', parts{k}.name);
    elseif isempty(problem)
        passed = passed + 1;
        fprintf('pass  %s\n', parts{k}.name);
    else
        fprintf('FAIL  %s\n%s\n', parts{k}.name, problem);
    end
    if ~isempty(parts{k}.remark)
        fprintf('      %s\n', parts{k}.remark);
    end
end
fprintf('\n%d of %d parts pass on the sample cases.\n', passed, numel(parts));
end

function problem = first_problem(part)
problem = '';
[work, tidy] = enter(part); %#ok<ASGLU>
names = [part.outputs, part.effects];
for k = 1:numel(part.cases)
    sample = part.cases{k};
    try
        outputs = run_case(part, sample, work);
        if sample.raises
            problem = 'It must raise an error here.';
        end
    catch failure
        outputs = {};
        if ~sample.raises || is_accident(failure)
            problem = ['Error: ' failure.message];
        end
    end
    part.rtol = sample.rtol;
    part.atol = sample.atol;
    for at = 1:numel(sample.expected)
        if isempty(problem)
            position = part.positions(at);
            problem = judged(part, names{position}, sample.expected{at}, outputs{position});
        end
    end
    if ~isempty(problem)
        problem = sprintf('      %s\n      %s', sample.text, problem);
        return
    end
end
end

function yes = is_accident(failure)
pattern = 'undefined|unassignedOutputs|invalid-fun-call|TooMany|parse|MATLAB:m_';
yes = ~isempty(regexpi(failure.identifier, pattern, 'once')) || ...
    ~isempty(regexp(failure.message, 'parse error|undefined in return list', 'once'));
end

% Running a case -----------------------------------------------------------------------------------

function outputs = run_case(part, sample, work)
% The outputs are followed by the effects that the task grades, such as the printed text.
global typed_answers
typed_answers = sample.typed;
for k = 1:size(part.given, 1)
    id = fopen(fullfile(work, part.given{k, 1}), 'w');
    fwrite(id, part.given{k, 2});
    fclose(id);
end
printed = evalc('outputs = run_answer(part, sample);');
if ~isempty(sample.calls)
    for k = 1:numel(outputs)
        if isa(outputs{k}, 'function_handle')
            handle = outputs{k};
            outputs{k} = cellfun(@(call) handle(call{:}), sample.calls, 'UniformOutput', false);
        end
        is_number = @(x) isscalar(x) && (isnumeric(x) || islogical(x));
        if iscell(outputs{k}) && ~isempty(outputs{k}) && all(cellfun(is_number, outputs{k}(:)))
            outputs{k} = cellfun(@double, outputs{k}(:)');
        end
    end
end
for k = 1:numel(part.effects)
    if strcmp(part.effects{k}, 'printed text')
        outputs{end + 1} = regexprep(printed, ['[^\n]*' char(31)], '');
    elseif strcmp(part.effects{k}, 'written files')
        outputs{end + 1} = take_files(work);
    else
        outputs{end + 1} = [];
    end
end
end

function [work, tidy] = enter(part)
% Sets up a script's copy, typed answers, and an empty folder for written files, until tidy is gone.
work = '';
tidy = [];
writes = any(strcmp(part.effects, 'written files'));
if ~(part.script || part.typed || writes)
    return
end
home = pwd;
scratch = tempname;
work = fullfile(scratch, 'work');
mkdir(scratch);
mkdir(work);
warnings = warning('off', 'all');
added = {scratch};
if writes && ~any(strcmp(home, strsplit(path, pathsep)))
    added{2} = home;
end
tidy = onCleanup(@() leave(home, scratch, added, warnings));
if part.script && exist([part.target '.m'], 'file')
    write_text(fullfile(scratch, 'your_script.m'), as_given(fileread([part.target '.m']), part.inputs));
end
if part.typed
    write_text(fullfile(scratch, 'input.m'), sprintf('%s\n', ...
        'function value = input(~, ~)', 'global typed_answers', ...
        'assert(~isempty(typed_answers), ''it asks for more input than this case has'');', ...
        'fprintf(''%c'', 31);', 'value = typed_answers{1};', 'typed_answers(1) = [];', ...
        'if nargin < 2, value = evalin(''caller'', value); end'));
end
addpath(added{:});
if writes
    cd(work);
end
end

function leave(home, scratch, added, warnings)
cd(home);
rmpath(added{:});
clear('your_script', 'input');
for folder = {fullfile(scratch, 'work'), scratch}
    for name = files_in(folder{1})
        delete(fullfile(folder{1}, name{1}));
    end
    [~] = rmdir(folder{1});
end
warning(warnings);
end

function text = as_given(text, given)
% A script must neither clear nor replace the variables that a case gives it.
text = regexprep(text, '(^|[\n;,])[ \t]*(clear|clearvars)([ \t]+[-\w]+)*[ \t]*(?=[;,%\r\n]|$)', '$1 if false, end');
for k = 1:numel(given)
    [start, stop] = regexp(text, ['(?<![^\n;,])[ \t]*' given{k} '\s*=(?!=)(\[[^\]]*\]|{[^}]*}|[^;\n])*'], 'once');
    if ~isempty(start)
        before = regexprep(text(1:start - 1), '%[^\n]*', '');
        value = regexprep(text(start:stop), {'^[^=]*=', '''[^'']*''', '%[^\n]*'}, '');
        is_first = ~any(strcmp(given{k}, regexp(before, '\w+', 'match')));
        if is_first && ~any(ismember(given, regexp(value, '\w+', 'match')))
            text = [text(1:start - 1) 'if false, ' text(start:stop) char(10) 'end' text(stop + 1:end)];
        end
    end
end
end

function outputs = run_answer(part, sample)
outputs = cell(1, part.count);
if part.script
    outputs = script_variables(part.inputs, sample.args, part.outputs(1:part.count));
elseif isempty(outputs)
    feval(part.target, sample.args{:});
else
    [outputs{:}] = feval(part.target, sample.args{:});
end
end

function wanted_ = script_variables(given_, values_, wanted_)
for k_ = 1:numel(values_)
    eval([given_{k_} ' = values_{k_};']);
end
eval('your_script;');
for k_ = 1:numel(wanted_)
    if exist(wanted_{k_}, 'var')
        wanted_{k_} = eval(wanted_{k_});
    else
        wanted_{k_} = '<not set>';
    end
end
end

function write_text(file, text)
id = fopen(file, 'w');
fprintf(id, '%s', text);
fclose(id);
end

function names = files_in(folder)
listing = dir(folder);
names = {listing(~[listing.isdir]).name};
end

function files = take_files(folder)
% Reads and deletes them. A row has a file's name, and its variables or bytes.
fclose('all');
names = files_in(folder);
files = [names(:), cell(numel(names), 1)];
for k = 1:numel(names)
    if ~isempty(regexp(names{k}, '\.mat$', 'once'))
        files{k, 2} = load(fullfile(folder, names{k}));
    else
        id = fopen(fullfile(folder, names{k}), 'r');
        files{k, 2} = fread(id, Inf, '*uint8');
        fclose(id);
    end
    delete(fullfile(folder, names{k}));
end
end

% Comparing ----------------------------------------------------------------------------------------

function problem = judged(part, name, expected, actual)
problem = '';
if strcmp(name, 'written files')
    for k = size(expected, 1):-1:1
        found = strcmp(expected{k, 1}, actual(:, 1));
        if ~any(found)
            problem = sprintf('It does not write %s.', expected{k, 1});
        elseif ~same_file(part, expected{k, 2}, actual{found, 2})
            problem = sprintf('%s has the wrong contents.', expected{k, 1});
        end
    end
elseif strcmp(name, 'printed text')
    if ~same_output(part, expected, actual)
        problem = sprintf('It should print:\n%s\n      It prints:\n%s', expected, actual);
    end
elseif isequal(actual, '<not set>')
    problem = sprintf('It does not set %s.', name);
elseif part.size_only
    if ~isempty(expected) && ~isequal(plain_size(expected), plain_size(size(actual)))
        problem = sprintf('%s should have the size %s, not %s.', name, mat2str(expected), mat2str(size(actual)));
    end
elseif ~same(part, expected, actual)
    problem = sprintf('%s should be %s, not %s.', name, shown(expected), shown(actual));
elseif part.classes
    problem = class_problem(name, expected, actual);
end
end

function problem = class_problem(name, expected, actual)
% The two have the same values and the same form.
problem = '';
if isinteger(expected) && ~isempty(expected) && ~isa(actual, class(expected))
    problem = sprintf('The class of %s should be %s, not %s.', name, class(expected), class(actual));
elseif iscell(expected) && iscell(actual)
    for k = 1:numel(expected)
        if isempty(problem)
            problem = class_problem(sprintf('%s{%d}', name, k), expected{k}, actual{k});
        end
    end
elseif isstruct(expected)
    for field = fieldnames(expected)'
        for k = 1:numel(expected)
            if isempty(problem)
                problem = class_problem([name '.' field{1}], expected(k).(field{1}), actual(k).(field{1}));
            end
        end
    end
end
end

function sizes = plain_size(sizes)
% A row is as good as a column.
if prod(sizes) == max(sizes) || prod(sizes) == 0
    sizes = prod(sizes);
end
end

function yes = same(part, expected, actual)
if isa(actual, 'string') && isscalar(actual)
    actual = char(actual);
elseif isa(actual, 'string')
    actual = cellstr(actual);
end
if isempty(expected) || ~isequal(plain_size(size(expected)), plain_size(size(actual)))
    yes = isempty(expected) && isempty(actual);
elseif iscell(expected)
    yes = iscell(actual) && all(cellfun(@(want, got) same(part, want, got), expected(:), actual(:)));
elseif isstruct(expected)
    yes = isstruct(actual) && isequal(sort(fieldnames(expected)), sort(fieldnames(actual))) && ...
        same(part, struct2cell(orderfields(expected(:))), struct2cell(orderfields(actual(:))));
elseif ischar(expected)
    yes = ischar(actual) && isequal(expected(:), actual(:));
elseif isnumeric(actual) || islogical(actual)
    want = full(double(expected(:)));
    got = full(double(actual(:)));
    near = isfinite(want) & abs(got - want) <= part.atol + part.rtol * abs(want);
    yes = all(near | got == want | (isnan(got) & isnan(want)));
else
    yes = false;
end
end

function yes = same_file(part, expected, actual)
if isstruct(expected) || isstruct(actual)
    yes = same(part, expected, actual);
elseif ischar(expected)
    lines = @(text) regexprep(strtrim(text), '\s*\n\s*', ' | ');
    yes = same_words(part, lines(expected), lines(char(actual(:)')));
elseif isa(expected, 'double')
    yes = mod(numel(actual), 8) == 0 && same(part, expected, typecast(actual, 'double'));
else
    yes = isequal(expected(:), actual(:));
end
end

function yes = same_output(part, expected, actual)
% Spacing and punctuation do not count, nor does a value that a missing semicolon shows.
if ~isempty(strtrim(expected)) && isempty(regexp(expected, '\w', 'once'))
    lines = @(text) regexprep(text, {'^\n+|\s+$', '[ \t\r]+\n'}, {'', '\n'});
    yes = strcmp(lines(expected), lines(actual));
    return
end
quiet = actual;
for name = regexp(actual, '(?<![^\n])[A-Za-z]\w*(?= =)', 'match')
    if isempty(regexp(expected, ['(?<!\w)' name{1} ' ?='], 'once'))
        quiet = regexprep(quiet, ['(?<![^\n])' name{1} ' =( [^\n]*\n|\n(\n| [^\n]*\n)*)'], '');
    end
end
yes = false;
for text = {actual, quiet}
    for equals = {'! =', '!='}  % 5!=120 may be 5! = 120 without its spaces
        words = @(text) words_and_signs(regexprep(text, '! +=', equals{1}));
        yes = yes || same_words(part, words(expected), words(text{1}));
    end
end
end

function text = words_and_signs(text)
% Comparisons count, and so do the brackets of a half-open interval or of a sum that is a factor.
terms = '[^()\n]*\w *[-+][^()\n]*\)';
ends = '[^\]\[()\n]*,[^\]\[()\n]*';
signs = ['[<>!~]=|\[(?=' ends '\))|\((?=' ends '\])|\((?=' terms ' *[*/^])|[*/^] *\((?=' terms ')'];
[kept, rest] = regexp(text, signs, 'match', 'split');
rest = regexprep(rest, ['[,:;!?''' char(34) '()\[\]=]|\.(?![0-9])'], ' ');
pieces = [rest; kept, {''}];
text = strjoin(pieces(:)', ' ');
end

function yes = same_words(part, expected, actual)
pattern = '(?<=\w)-|-?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?|[A-Za-z_]+|\S';
want = regexp(expected, pattern, 'match');
got = regexp(actual, pattern, 'match');
yes = numel(want) == numel(got) && all(cellfun(@(a, b) reads_as(part, a, b), want, got));
end

function yes = reads_as(part, want, got)
% Numbers may differ by the rounding of the expected one, or of one that has the digits of disp.
yes = strcmp(want, got);
if ~yes && all(cellfun(@(word) any(isstrprop(word, 'digit')), {want, got}))
    unit = last_decimal(want);
    digits = regexprep(got, {'[eE].*', '\D', '^0+'}, '');
    if numel(digits) >= 5 || last_decimal(got) < 2e-4
        unit = max(unit, last_decimal(got));
    end
    gap = abs(str2double(want) - str2double(got));
    yes = gap <= unit / 2 + part.atol + part.rtol * abs(str2double(want));
end
end

function unit = last_decimal(number)
unit = 0;
if any(number == '.')
    [digits, exponent] = strtok(lower(number), 'e');
    unit = str2double(['1' exponent]) / 10 ^ (numel(digits) - find(digits == '.'));
end
end

function text = shown(value)
if (ischar(value) && size(value, 1) <= 1) || (isa(value, 'string') && isscalar(value))
    text = ['''' char(value) ''''];
elseif (isnumeric(value) || islogical(value)) && ismatrix(value) && numel(value) <= 60
    text = mat2str(value, 7);
elseif iscell(value) && numel(value) <= 10
    text = ['{' strjoin(cellfun(@shown, value(:)', 'UniformOutput', false), ', ') '}'];
else
    text = sprintf('a %s of size %s', class(value), mat2str(size(value)));
end
end

% The sample cases ---------------------------------------------------------------------------------

function parts = sample_parts()
parts = {};
