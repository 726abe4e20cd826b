% Spreadsheets and delimited text. workbooks.py has put each workbook's cells in NAME.sheets.

function [numbers, texts, cells] = xlsread (file, varargin)
  args = __plain__ (varargin);
  [~, args] = __flag__ (args, "basic");
  if (isscalar (args) && ischar (args{1}) && any (args{1} == ":"))
    args = [{1}, args];
  end
  [numbers, texts, is_text] = __cells_of__ ("xlsread", file, args{:});
  if (nargout > 2)
    cells = num2cell (numbers);
    cells(is_text) = texts(is_text);
  end
  [down, across] = __extent__ (is_text);
  texts = texts(1:max ([0, down]), 1:max ([0, across]));
  [down, across] = __extent__ (! isnan (numbers));
  numbers = numbers(down, across);
end

function cells = readcell (file, varargin)
  [numbers, texts, is_text] = __cells_with_options__ ("readcell", file, varargin);
  cells = num2cell (numbers);
  cells(is_text) = texts(is_text);
end

function numbers = readmatrix (file, varargin)
  numbers = __cells_with_options__ ("readmatrix", file, varargin);
  if (! any (strcmpi (__plain__ (varargin), "Range")))
    numbers = numbers(find (any (! isnan (numbers), 2), 1):end, :);  % without the heading
  end
end

function writematrix (A, file, varargin)
  [separator, args] = __option__ (__plain__ (varargin), "Delimiter", ",");
  [how, args] = __option__ (args, "WriteMode", "overwrite");
  __no_other_options__ ("writematrix", args);
  file = __plain__ (file);
  is_text = ! isempty (regexpi (file, '\.(txt|csv|dat)$'));
  if (! is_text || ! isa (A, "double") || ! isreal (A) || ! ismatrix (A))
    __unsupported__ ("writematrix of anything but a real matrix, or to a workbook");
  end
  named = struct ("comma", ",", "space", " ", "tab", "\t", "semi", ";", "bar", "|");
  if (isfield (named, separator))
    separator = named.(separator);
  end
  appending = merge (strcmpi (how, "append"), "on", "off");
  dlmwrite (file, A, "delimiter", separator, "precision", "%.15g", "append", appending);
end

function [numbers, texts, is_text] = __cells_with_options__ (name, file, args)
  [sheet, args] = __option__ (__plain__ (args), "Sheet", 1);
  [area, args] = __option__ (args, "Range", "");
  __no_other_options__ (name, args);
  [numbers, texts, is_text] = __cells_of__ (name, file, sheet, area);
end

function [down, across] = __extent__ (used)
  % The rows and columns of the smallest block that holds every used cell.
  [row, column] = find (used);
  [down, across] = deal (min (row):max (row), min (column):max (column));
end

function [numbers, texts, is_text] = __cells_of__ (name, file, sheet = 1, area = "")
  file = __plain__ (file);
  found = file_in_loadpath (strcat (file, {"", ".xlsx", ".xls", ".xlsm"}, ".sheets"));
  if (! isempty (found))
    [numbers, texts] = __sheet__ (name, load ("-binary", found), sheet);
  elseif (! isempty (regexpi (file, '\.(xls[xm]?|ods)$')) && exist (file, "file"))
    __unsupported__ ([name " of a workbook that was made while running"]);
  elseif (isfile (found = file) || ! isempty (found = file_in_loadpath (file)))
    [numbers, texts] = __delimited__ (name, fileread (found));
  else
    error ("MATLAB:FileNotFound", "%s: there is no file %s", name, file);
  end
  if (isempty (area))
    [down, across] = __extent__ (! isnan (numbers) | ! cellfun ("isempty", texts));
  else
    corners = regexp (upper (area), '^([A-Z]+)(\d+):([A-Z]+)(\d+)$', "tokens", "once");
    if (isempty (corners))
      __unsupported__ (sprintf ("%s of the range %s", name, area));
    end
    column = @(letters) polyval (letters - "A" + 1, 26);
    down = str2double (corners{2}):min (str2double (corners{4}), rows (numbers));
    across = column (corners{1}):min (column (corners{3}), columns (numbers));
  end
  [numbers, texts] = deal (numbers(down, across), texts(down, across));
  is_text = ! cellfun ("isempty", texts);
end

function [numbers, texts] = __sheet__ (name, workbook, wanted)
  if (isfield (workbook, "problem"))
    __unsupported__ (sprintf ("%s of this workbook (%s)", name, workbook.problem));
  end
  if (isempty (wanted))
    wanted = 1;
  elseif (ischar (wanted))
    wanted = find (cellfun (@(sheet) strcmpi (sheet.name, wanted), workbook.sheets));
  end
  if (isempty (wanted) || wanted > numel (workbook.sheets))
    error ("MATLAB:WorksheetNotFound", "%s: the workbook has no such sheet", name);
  end
  sheet = workbook.sheets{wanted};
  if (sheet.has_dates)
    __unsupported__ ([name " of a sheet with dates"]);
  end
  numbers = sheet.numbers;
  texts = cell (size (numbers));
  texts(:) = {""};
  texts(sheet.places) = sheet.texts;
end

function [numbers, texts] = __delimited__ (name, text)
  if (any (text == '"'))
    __unsupported__ ("reading text with quoted fields");
  end
  lines = regexp (strrep (text, "\xEF\xBB\xBF", ""), '[^\r\n]*\S[^\r\n]*', "match");
  % Lines of nothing but numbers decide the separator, since a title may hold any punctuation.
  is_numeric = ! cellfun ("isempty", regexp (lines, '^[-+.eE;,\s]*\d[-+.\deE;,\s]*$', "once"));
  deciding = lines(is_numeric);
  if (isempty (deciding))
    deciding = lines(max (end, 1):end);
  end
  separators = ";\t,";
  separator = separators(find (ismember (separators, ["", deciding{:}]), 1));
  if (isempty (separator))
    fields = regexp (lines, '\S+', "match");
  else
    fields = regexp (lines, separator, "split");
  end
  widths = cellfun ("numel", fields);
  texts = repmat ({""}, numel (lines), max ([0, widths]));
  for k = 1:numel (lines)
    texts(k, 1:widths(k)) = strtrim (fields{k});
  end
  numbers = str2double (texts);
  numbers(strcmp (texts, "i") | strcmp (texts, "j")) = NaN;  % names, not the imaginary unit
  __check_fields__ (texts, isnan (numbers) & is_numeric(:));
  texts(! isnan (numbers) | strcmpi (texts, "NaN")) = {""};

  % Between spaces, a heading such as "time (s)" has more words than the data has columns.
  width = max (widths(find (any (! isnan (numbers), 2), 1):end));
  if (isempty (separator) && any (width < columns (texts)))
    if (strcmp (name, "readcell"))
      __unsupported__ ("readcell of a heading with more words than there are columns");
    elseif (strcmp (name, "readmatrix"))
      [numbers, texts] = deal (numbers(:, 1:width), texts(:, 1:width));
    end
  end
end

function __check_fields__ (texts, is_unread)
  % Refuse fields that still hold a separator. `is_unread` marks those that should be numbers.
  has_comma = ! cellfun ("isempty", strfind (texts, ","));
  has_semicolon = ! cellfun ("isempty", strfind (texts, ";"));
  any_match = @(fields, pattern) ! all (cellfun ("isempty", regexp (fields, pattern, "once")));
  if (any (has_comma(end, :)) || any_match (texts(has_comma), ',[-+.]?\d'))
    __unsupported__ ("reading numbers with decimal commas");
  elseif (any_match (texts(has_semicolon), ';[-+.]?\d') || any_match (texts(is_unread), '\s'))
    __unsupported__ ("reading text with several kinds of separator");
  end
end
