"""Every entry of the table of built-ins, against Octave."""

# ruff: noqa: E501

import re

import pytest

from pyported.migrate.translate.builtins import BUILTINS
from tests.migrate.folders import migrate
from tests.migrate.translate.agreement import lines, run_snippets
from tests.migrate.translate.observed.comparing import FORMS

pytestmark = pytest.mark.parity

ON_EACH_ELEMENT = """
exp expm1 sin cos tan sinh cosh tanh cbrt deg2rad rad2deg sinc atan asinh erf erfc sind cosd tand
atand sec csc cot pow2 angle arg imag real abs sign floor ceil fix round isnan isinf isfinite conj
eps double full logical not uminus transpose ctranspose int8 int16 int32 int64 uint8 uint16 uint32
uint64 sqrt log log2 log10 vec squeeze fliplr flipud flip fftshift ifftshift numel length ndims
rows columns size isempty isscalar isrow iscolumn isvector issquare ismatrix nnz isreal iscomplex
unique find sort
""".split()
ALONG_A_DIMENSION = """
sum prod mean median any all sumsq meansq cumsum cumprod cummax cummin mode range
""".split()
OF_TWO = """
plus minus times rdivide ldivide power and or xor eq ne lt le gt ge mod rem atan2 hypot max min
complex
""".split()
TYPE_TESTS = """
ischar iscell isstruct is_function_handle islogical isbool isnumeric isfloat isinteger issparse
iscellstr class isempty numel
""".split()

EXAMPLES = [
    *(f"{{{name}(s), {name}(c), {name}(r), {name}(B / 2)}}" for name in ON_EACH_ELEMENT),
    *(
        f"{{{name}(r), {name}(c), {name}(B), {name}(B, 2), {name}(r, 1), {name}(s)}}"
        for name in ALONG_A_DIMENSION
    ),
    *(f"{{{name}(s, n), {name}(B, s), {name}(B, round(B) + 1)}}" for name in OF_TWO),
    *(f"{{{name}(s), {name}(t), {name}(w), {name}(p), {name}(c > 0)}}" for name in TYPE_TESTS),
    *lines(r"""
{log1p(r), acosh(r + 1), gamma(r), gammaln(r), lgamma(r), erfinv(r / 10), factorial(y), single(y)}
{asin(r / 9), acos(r / 9), atanh(r / 9), asind(r / 9), acosd(r / 9), beta(r, s), nthroot(c, 3)}
{pi, e, realmax, realmin, flintmax, eps, Inf, inf, NaN, nan, true, false, double(intmax), isnan(NA)}
{i, j, I, J, abs(3 + 4i), angle(s * 1i), (1 + 2i) * (s - 1i), sqrt(-4), [1i, 2]', [1i, 2].'}
{nchoosek(5, n), gcd(12, 2 * n), lcm(4, n), bitand(6, n), bitor(4, n), bitxor(6, n), bitshift(n, 2)}
{nextpow2(100 * s), isprime(n + 4), idivide(int32(7), int32(2), 'floor'), floor(7 / n)}
{round([0.5, 2.5, -2.5, 0.49999999999999994]), uint8(200) + uint8(100), mod(-n, 2), rem(-n, 2)}
{mtimes(A, B), mrdivide(B, s), mldivide(A, c), mpower(A, 2), bsxfun(@minus, B, c), bsxfun(@times, B, r)}
{ifelse(s > 1, 10, 20), merge(c > 0, c, -c)}
{zeros(n), zeros(n, 1), zeros(1, n), zeros(size(B)), zeros(size(c)), ones(2, n), ones([2, n]), zeros(2, 3, 2)}
{true(1, n), false(n), NaN(2, n), Inf(1, 2), eye(n), eye(2, n), eye(size(B)), zeros(2, 2, 'uint8')}
{linspace(0, s, 5), linspace(0, s), linspace(c, s, n), logspace(0, 2, n), logspace(0, 1), hilb(n), vander(c), toeplitz(r)}
{magic(3), magic(4), magic(5), magic(6), magic(8), magic(10)}
{hamming(n + 2), hanning(n + 2), blackman(n + 2), bartlett(n + 2)}
[u, v] = meshgrid(r, c); [a, b] = ndgrid(r, c); z = {u, v, a, b};
rand('seed', 1); z = {size(rand(2, n)), size(randn(n, 1)), size(rand), sort(randperm(n)), numel(randperm(5, n))};
rng(1); u = randi([2, 3], 50, 1); z = {unique(u), size(randi(5, n)), randi(1)};
[a, b] = size(B); [d, f] = size(c); [g, h] = size(ones(2, 3, 4)); z = {a, b, d, f, g, h, size(B, 2), size(r, 1), size(B, 3)};
{isa(s, 'double'), isa(t, 'char'), isa(w, 'numeric'), isequal(c, c), isequal(c, c'), isequal(t, 'a'), isequal(size(A), [3, 3])}
{std(r), std(B), std(B, 1), std(B, 0, 2), var(c), var(B), var(B, 1, 2), var(B, [], 2), std(s)}
{diff(r), diff(B), diff(B, 1, 2), diff(r, 2), dot(c, y), dot(r, r'), dot(A, A), dot(B, B, 2)}
{vecnorm(B), vecnorm(B, 2, 2), vecnorm(B, 1), trapz(r), trapz(y, c), cumtrapz(r), sum(sum(B)), max(max(B)), sum(B(:))}
[a, b] = max(B); [d, f] = min(B, [], 2); [g, h] = max(r); [~, k] = min(c); z = {a, b, d, f, g, h, k, max(B(:))};
u = [NaN, 2, s; NaN, NaN, 1]; [a, b] = max(u); [d, f] = min(u, [], 2); z = {a, b, d, f, max(u, 1.5)};
{fft(r), fft(c, 4), ifft(fft(r)), fft(B), fft2(A), real(ifft2(fft2(A))), unwrap(3 * r)}
{reshape(B, 2, 6), reshape(B, [], 2), reshape(B, 1, []), reshape(r, [2, 2]), reshape(B, 2, 3, 2), reshape(B, size(B'))}
{repmat(r, 2, 1), repmat(c, 1, 2), repmat(c, 2, 1), repmat(A, 2), repmat(s, 1, n), repmat('ab', 1, n), repelem(r, 2)}
{horzcat(A, c), vertcat(B, r), cat(1, B, r), cat(2, c, y), cat(3, A, A), flip(B, 2), rot90(B), rot90(B, 2)}
{circshift(r, 1), circshift(c, -1), circshift(B, 1), circshift(B, 1, 2), circshift(B, [1, 2]), permute(B, [2, 1]), permute(B, [3, 1, 2])}
{diag(A), diag(c), diag(r, 1), diag(A, -1), triu(B), tril(B, -1), full(sparse([1, 2, 3], y, c)), full(sparse(1:3, y, 1, 3, 3))}
[a, b] = ind2sub(size(B), [2, 7]); z = {a, b, sub2ind(size(B), y, y), accumarray(y, c), accumarray(y, 1, [4, 1])};
[a, b, v] = find(B > 4); z = {a, b, v, find(c > 0, 1), find(r > 1, 1, 'last'), find(c > 99)};
[a, b] = sort(r, 'descend'); [d, f] = sort(B, 2); [g, h] = sort(w); z = {a, b, d, f, g, h, sort(t), issorted(r)};
[a, b] = sortrows([y, c]); z = {a, b, sortrows(B, -2), unique([y, y], 'rows'), unique(w), lookup([0, 2, 4], r)};
[a, b, d] = unique(y, 'first'); z = {a, b, d, histc(r, 0:2:8)};
{union(r, [9, 1]), intersect(y, [1; 3]), setdiff(1:5, y), setxor(y, [1; 7]), union(w, {'kiwi'}), setdiff(w, {'fig'})}
[a, b] = ismember([1, 2, 9], [2, 1, 5]); [d, f] = ismember('fig', {'a', 'fig'}); z = {a, b, d, f, ismember(n, y), ismember(w, {'fig'})};
[a, b, d] = intersect([5, 1, 3], [3, 4, 5]); z = {a, b, d};
{det(A), trace(A), rank(B), cond(A), inv(A), inverse(A), inv(s), pinv(B), pinv([c, c]), expm(A / 9), real(logm(A)), real(sqrtm(A))}
{norm(c), norm(r, 1), norm(c, Inf), norm(B), norm(B, 'fro'), norm(B, 1), norm(B, 'inf'), norm(B, 'rows'), norm(s)}
{cross(c, y), kron(A, r), kron(r, r), blkdiag(A, s), cov(B'), cov(c), corr(B'), corr(c, y), corrcoef(c, y), chol(A' * A)}
{abs(null(B)), orth(B) * orth(B)', svd(B), eig(A + A'), sort(abs(eig(A)))}
[u, d, v] = svd(B); [a, b, g] = svd(B', 'econ'); z = {d, u * d * v', b, a * b * g'};
[v, d] = eig(A + A'); [q, u] = qr(B'); [a, b, g] = lu(A); [h, k] = lu(A); z = {d, abs(v), q * u, abs(u), a, b, g, h, k};
{conv(r, [1, 2]), conv(r, [1, 2], 'same'), conv2(B, A), conv2(B, [1, 2; 3, 4], 'same'), conv2(B, A, 'same'), conv2(B, A, 'valid')}
{polyval(r, c), polyfit(1:4, r, 2), polyder(r), polyint(r), poly(c), sort(abs(roots(r))), deconv(r, [1, 2]), filter([1, 2], [1, 0.5], r)}
{interp1(c, y, [0, 1.5]), interp1(4:-1:1, r, 1.5, 'pchip'), interp1(c, y, [0, 9], 'linear', 'extrap'), interp1(1:4, r, [0, 2.5], 'spline', 'extrap'), spline(c, y, 0)}
{mod((-90:90) * 0.1, 0.3), rem((-90:90) / 10, 0.1), mod(0.3, 0.1), mod(s, 0.4), mod(n * 0.7, s - s + 0.1), mod(s, n - 3)}
[v, k] = sort(c + 1i * y, 'descend'); z = {v, k, sort([1i, -1i, -2, s]), sort(roots([1, 1, -n])), sort((c + 1i) - 1i)};
{zscore([c, ones(3, 1)]), gradient(B), gradient(B, s), unwrap(B * 1.1), r(1:length(r) - n - 2)}
{filter([1, 1], 2, B), filter(1, [1, -0.5], c), issymmetric(A), issymmetric(A + A'), issymmetric(B)}
{eig([2, 1; n - 2, 1]), eig(B * B'), eig([3, n - 3; n - 3, 1])}
{interp1(1:4, r, [1.5, 3.25, 9]), interp1(1:4, r, 2.5, 'spline'), spline(1:4, r, [1.5, 5])}
f = @(x) x .^ 2 - s; z = {integral(f, 0, 1), quad(f, 0, 2), quadgk(@sin, 0, s), quadcc(f, 0, 1), round(1e6 * fzero(f, [0, 3]))};
{round(1e4 * fminbnd(@(x) (x - s) ^ 2, 0, 4)), round(1e3 * fminunc(@(x) sum((x - c) .^ 2), [0; 0; 0]))}
o = optimset('MaxIter', 7); z = {optimget(o, 'MaxIter'), optimget(o, 'TolX', 0.5)};
u = struct('a', s, 'b', {{1, t}}); v = struct('a', {1, 2}); z = {u, v(2).a, isfield(p, 'mass'), isfield(p, {'q', 'name'}), fieldnames(p)};
{getfield(p, 'mass'), setfield(p, 'k', n), rmfield(p, 'axis'), struct2cell(p), num2cell(r), cell2mat({r, r}), cell2mat(num2cell(c))}
u = cell(1, n); u{1} = t; v = cell(2, 2); v{2, 1} = t; [a, b] = deal(s, t); z = {u, v, a, b};
m = containers.Map(); m('b') = s; m('a') = 1; m('x') = 2; remove(m, 'x'); z = {keys(m), values(m), isKey(m, 'a'), m('b'), double(m.Count)};
{cellfun(@length, w), cellfun('isempty', w), cellfun(@upper, w, 'UniformOutput', false), arrayfun(@(x) x * s, B), arrayfun(@(a, b) a - b, c, y)}
f = str2func('@(x) x + 1'); z = {feval(f, s), feval('max', r), feval(@min, r, 2), func2str(@helper)};
  function x = helper(), x = 1; end
{lower(t), upper(t), tolower(t), toupper(w), strtrim(['  ', t]), deblank(t), blanks(n), newline, strrep(t, 'big', 'small'), fliplr(t)}
{isspace(t), isletter(t), isalpha(t), isdigit('a1'), isupper(t), islower(t), isalnum(t), double(t), char([72, 105]), char(t + 1)}
{strfind(t, 'o'), index(t, 'o'), rindex(t, 'o'), startsWith(t, 'He'), endsWith(t, 'ld'), substr(t, 2, 3), isempty(strfind(t, 'big'))}
{strcmp(t, 'a'), strcmp(w, 'fig'), strcmp('fig', w), strcmpi('AB', 'ab'), strncmp(t, 'Help', 3), strncmpi(t, 'hel', 3), strcmp(s, 'a'), strmatch('fig', w, 'exact')}
[a, b] = strtok(t); [d, f] = strtok(t, ','); z = {a, b, d, f, strjoin(w, ', '), strjoin(w), strsplit(t), strsplit('a,,b', ','), strcat(t, '_', 'x'), cellstr(t)};
{num2str(s), num2str(n), num2str(pi * 1000), num2str(pi, 8), num2str(s, '%6.3f'), num2str(y'), num2str(r), num2str(1e-7), num2str(s + 2i), int2str(s), mat2str(B), mat2str(c > 0), mat2str(r / 3, 4)}
{str2double('1e3'), str2double(t), str2double({'1', 'x'}), str2num('2.5'), dec2bin(n), dec2bin(n, 4), dec2hex(255), bin2dec('101'), hex2dec('ff')}
{sprintf('%d and %5.2f%%\n', n, s), sprintf('%d', s), sprintf('%d,', B), sprintf('%s=%g;', 'a', 1, 'b', 2), sprintf('%5s|%-5s|', 'a', 'b'), sprintf('%05d %+d %x %e', n, n, 255, s)}
{sprintf('%d and %d', n), sprintf('%f', [Inf, NaN]), sprintf('%d', 1e10), sprintf('%s', 65), sprintf('%d', 'ab'), sprintf('%*d', 4, n), sprintf('a%sb', []), sprintf('%c', t)}
{regexprep(t, '(\w+), (\w+)', '$2 $1'), regexprep(t, '[aeiou]+', ''), regexprep(t, 'O', '0', 'ignorecase', 'once'), regexprep(w, '^.', '\n')}
[a, b] = regexp(t, 'o'); z = {a, b, regexp(t, '\w+', 'match'), regexp(t, '(\w)(o)', 'tokens'), regexpi(t, 'w\w+', 'match', 'once'), regexp(t, ',', 'split')};
fprintf('%d\n', n); printf('a'); puts('b'); fputs(stdout, 'c'); disp(s); display(s); fprintf(stderr, ''); warning('off', 'all'); z = 1;
try, error('my:id', 'bad %d', n); catch problem, z = problem.message; end
try, try, print_usage(); catch problem, rethrow(problem); end, catch, z = 2; end
assert(s > 0); assert(n > 0, 'no'); assert(c, c); assert(s, s + 1e-9, 1e-6); try, assert(s < 0); z = 0; catch, z = 1; end
name = fullfile('.', 'note.txt'); f = fopen(name, 'w'); fprintf(f, '%d word\nline %s\nlast', n, t); fclose(f);
  f = fopen(name); z = {fscanf(f, '%d', 1), fscanf(f, '%s', 1), fgets(f), fgetl(f), feof(f), fgetl(f), feof(f), fgetl(f)};
  frewind(f); z{end + 1} = fscanf(f, '%c', Inf); fclose(f); z = [z, {fileread(name), filesep, exist(name, 'file')}];
f = fopen('table.txt', 'w'); fprintf(f, '%g,%g\n', B); fclose(f); z = {load('table.txt'), csvread('table.txt'), dlmread('table.txt')};
f = fopen('bytes', 'w'); fprintf(f, 'abcdefg'); fclose(f); z = helper();
  function x = helper(), f = fopen('bytes', 'rb'); x = {fread(f, 1, 'int32', 0, 'ieee-be'), fread(f, inf, 'uint8')}; fclose(f); end
a = c; b = B; d = n; f = t; g = r; save('kept.mat', 'a', 'b', 'd', 'f'); save('-ascii', 'kept.txt', 'g'); z = {load('kept.mat'), load('kept.txt')};
imwrite(uint8(cat(3, A, A, 9 * A)), 'small.png'); z = imread('small.png');
{speye(n) * 2, full(spdiags([c, y, c], -1:1, 3, 3)), pascal(n), primes(10 * n), perms(1:n), nchoosek(r, 2), size_equal(c, y), size_equal(c, c')}
[h, f] = freqz(r, [1, 0.5], 8); z = {h, f, gradient(r), gradient(r, 0.5), zscore(B), center(c)};
{round(1e4 * fsolve(@(x) [x(1) ^ 2 - s; x(2) - x(1)], [1; 1])), round(1e4 * lsode(@(x, time) -s * x, 1, [0, 0.5, 1]))}
{numfields(p), cell2struct({s; t}, {'a'; 'b'}, 1), isequal(p, p), isequal({1, c}, {1, y}), isequal(w, w)}
name = 'sin'; z = feval(name, r);
u = 1; clear u; clearvars v; tic; z = {exist('u', 'var'), nargin, nargout, isargout(1), toc >= 0, time > 0, cputime >= 0};
clc; format long; more off; fflush(stdout); pause(0); addpath('.'); narginchk(0, 9); output_precision(5); page_screen_output(false); z = 1;
"""),
]
# These need a keyboard or another file, so each runs as a script through `migrate`.
SCRIPTS = {
    "session": """
beep; diary off; echo off; home; kbhit; page_output_immediately(true); pkg prefix . .; addpath('.'); rmpath('absent');
total = sum(t) * input('How many? ');
""",
    "descent": "[x, costs] = fmincg(@(x) distance(x, t'), zeros(4, 1), optimset('MaxIter', 5));",
}
HELPERS = {
    "distance.m": "function [d, slope] = distance(x, y)\nd = sum((x - y) .^ 2); slope = 2 * (x - y);\nend\n",
    # One step of this length reaches the minimum of distance.
    "fmincg.m": "function [x, costs] = fmincg(f, x, options)\n[~, slope] = f(x); x = x - slope / 2; costs = f(x);\nend\n",
}


@pytest.fixture(scope="module")
def examples(runner):
    return run_snippets(runner, EXAMPLES)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda text: text[:40])
def test_agrees_with_octave(examples, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples[example].assert_agrees()


@pytest.fixture(scope="module")
def scripts(runner, tmp_path_factory):
    files = {f"{name}_demo.m": f"t = [1 2 3 4];\n{text}" for name, text in SCRIPTS.items()}
    folder = tmp_path_factory.mktemp("builtins")
    return migrate(runner, folder, files | HELPERS, answers=["4"])


@pytest.mark.parametrize("name", SCRIPTS)
def test_script_agrees_with_octave(scripts, name):
    verdict = scripts[f"{name}_demo"].verdict
    assert verdict.status == "verified", verdict


def test_every_entry_has_an_example():
    named = set(re.findall(r"containers\.Map|\w+", " ".join([*EXAMPLES, *SCRIPTS.values()])))
    named |= {name for forms in FORMS.values() for form in forms for name in form.entries}
    assert BUILTINS.keys() - named == set()
