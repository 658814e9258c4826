local LABELS = require("spec.support.figures").LABELS
local base = require("tectum.core.base")
local files = require("spec.support.files")
local json = require("tectum.json")
local results = require("tectum.results")

describe("exported results", function()
  local folder
  before_each(function()
    folder = files.folder()
  end)
  after_each(function()
    files.remove(folder)
  end)

  local function saved(extension, rows)
    results.new(rows, { "n" }):save(folder .. "/a table" .. extension)
    return files.read(folder .. "/a table" .. extension)
  end

  local function labelled(...)
    local rows = {}
    for n, label in ipairs({ ... }) do
      rows[n] = { n = n, a_b = label }
    end
    return rows
  end
  local unpack = require("tectum.tables").unpack

  it("in JSON Lines keep the columns' order, and have null for what is missing", function()
    local rows = { { n = 10 / 2, hit = false, a = 0 / 0 }, { a = 'say "a"\n' } }
    assert.equal('{"n":5,"a":null,"hit":false}\n{"n":null,"a":"say \\"a\\"\\n","hit":null}\n', saved(".jsonl", rows))
  end)

  it("in Markdown have nothing that is markup", function()
    assert.equal(
      [[
| n | a\_b |
| ---: | --- |
| 1 | &lt;b&gt;x&lt;/b&gt; |
| 2 | =1+1 |
| 3 | a,"b" |
| 4 | 50%\_x |
| 5 | \$(x) |
| 6 | a\|b |
]],
      saved(".md", labelled(unpack(LABELS)))
    )
    assert.matches("| \\*a\\* \\`b\\` \\[c\\](d) &amp; e |", saved(".md", labelled("*a* `b` [c](d) &\ne")), 1, true)
  end)

  it("in LaTeX have nothing that is a command", function()
    assert.equal(
      [[
\begin{tabular}{rl}
\hline
n & a\_b \\
\hline
1 & \textless{}b\textgreater{}x\textless{}/b\textgreater{} \\
2 & =1+1 \\
3 & a,\texttt{"}b\texttt{"} \\
4 & 50\%\_x \\
5 & \$(x) \\
6 & a\textbar{}b \\
\hline
\end{tabular}
]],
      saved(".tex", labelled(unpack(LABELS)))
    )
    local escaped = [[\textbackslash{}input\{a\} \& \#1 -{}-{}b]]
    assert.matches(escaped, saved(".tex", labelled([[\input{a} & #1 --b]])), 1, true)
  end)

  it("have numbers that read back exactly", function()
    local random, rows = base.generator(3), { { n = 0.1 + 0.2 } }
    for exponent = -300, 300, 7 do
      rows[#rows + 1] = { n = random(-1, 1) * 10 ^ exponent }
    end
    local readers = {
      [".jsonl"] = json.decode,
      [".md"] = function(line)
        return { n = tonumber(line:match("^| (.*) |$") or "") }
      end,
      [".tex"] = function(line)
        return { n = tonumber(line:gsub("^%$%-%$", "-"):match("^(.*) \\\\$") or "") }
      end,
    }
    for extension, read in pairs(readers) do
      local back = {}
      for line in saved(extension, rows):gmatch("[^\n]+") do
        back[#back + 1] = read(line).n and read(line)
      end
      assert.same(rows, back)
    end
  end)
end)
