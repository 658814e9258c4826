--- A run's report: one page that needs no network and no scripts, with the verdicts first.
local cells = require("tectum.results.cells")
local files = require("tectum.report.files")
local html = require("tectum.report.html")
local markup = require("tectum.markup")
local progress = require("tectum.runs.progress")
local save = require("tectum.core.table").save
local tables = require("tectum.tables")
local tag, each = html.tag, html.each
local report = {}

local POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
local STATES = { passed = "✓ Passed", failed = "✗ Failed", interrupted = "Interrupted", running = "Running" }
local OPERATORS = { ["<="] = "≤", [">="] = "≥", ["=="] = "=", ["~="] = "≠" }
local MAX_LISTED, MAX_FAILURES = 100, 50

--- A heading and its content, or nothing if the content is empty.
---@param title string
---@param content any
---@return tectum.Html|false
local function section(title, content)
  local body = html.render(content)
  return body ~= "" and tag("section", { id = title:lower():gsub(" ", "-"), tag("h2", title), html.trusted(body) })
end

--- A card with these items, or nothing.
---@param items any[]
---@return tectum.Html|false
local function list_card(items)
  return html.render(items) ~= "" and tag("ul.card", items)
end

---@param run table
---@return tectum.Html
local function header(run)
  local facts, met, total, finished = {}, 0, 0, 0
  for _, expectation in ipairs(run.expectations or {}) do
    met = met + (expectation.passed and 1 or 0)
  end
  for _, sweep in ipairs(run.sweeps or {}) do
    total, finished = total + (sweep.total or 0), finished + (sweep.finished or 0)
  end
  local expected = #(run.expectations or {})
  facts[1] = expected > 0 and ("%d of %s met"):format(met, cells.count(expected, "expectation")) or nil
  facts[#facts + 1] = total > 0 and ("%d of %s finished"):format(finished, cells.count(total, "trial")) or nil
  facts[#facts + 1] = run.started and os.date("!%Y-%m-%d %H:%M UTC", math.floor(run.started))
  facts[#facts + 1] = run.seconds and progress.duration(run.seconds)
  local badge = STATES[run.state] and tag("span.badge." .. run.state, STATES[run.state]) or false
  return tag("header", { tag("h1", run.name), badge, tag("p.muted", table.concat(facts, " · ")) })
end

--- The first values of a list.
---@param values any[]
---@return string
local function listed(values)
  local texts = {}
  for i = 1, math.min(#values, MAX_LISTED) do
    texts[i] = cells.rounded(values[i])
  end
  return table.concat(texts, ", ") .. (#values > MAX_LISTED and (", and %d more"):format(#values - MAX_LISTED) or "")
end

---@param expectation table
---@return tectum.Html
local function verdict(expectation)
  local values, value, limit = expectation.values or {}, cells.compared(expectation.value, expectation.limit)
  local operator = OPERATORS[expectation.operator] or cells.text(expectation.operator)
  return tag(expectation.passed and "li.verdict.passed" or "li.verdict.failed", {
    tag("span", expectation.passed and "✓ Pass" or "✗ Fail"),
    tag("span", expectation.name),
    tag("span.measure", {
      tag("strong", value == "" and "no value" or value),
      tag("span.muted", "must be " .. operator .. " " .. limit),
    }),
    expectation.reason and tag("p.muted", expectation.reason) or false,
    #values > 1
      and tag("details.muted", { tag("summary", "median of " .. cells.count(#values, "trial")), listed(values) }),
  })
end

---@param run table
---@return tectum.Html|false
local function verdicts(run)
  local notes = each(run.notes, function(note)
    return tag("li", note)
  end)
  return section("Verdicts", {
    run.error and tag("div.card.failed", tag("pre", run.error)) or false,
    list_card(each(run.expectations, verdict)),
    list_card(notes),
  })
end

--- What `show` makes of each file of one kind.
---@param run table
---@param folder string
---@param kind string
---@param show fun(folder: string, file: tectum.RunFile): tectum.Html
---@return any[]
local function each_file(run, folder, kind, show)
  return each(run.files, function(file)
    return file.kind == kind and show(folder, file)
  end)
end

--- Trials that failed with the same error share one entry.
---@param run table
---@return tectum.Html|false
local function failed_trials(run)
  local messages, trials = {}, {}
  for _, sweep in ipairs(run.sweeps or {}) do
    for _, failure in ipairs(sweep.failed or {}) do
      local message = cells.text(failure.error)
      messages[#messages + 1] = not trials[message] and message or nil
      trials[message] = trials[message] or {}
      table.insert(trials[message], failure.axes or {})
    end
  end
  local items = each(messages, function(message, position)
    local count = #trials[message]
    local names = count == 1 and cells.rounded(trials[message][1]):sub(2, -2) or listed(trials[message])
    local heading = count == 1 and tag("strong", names)
      or tag("details", { tag("summary", tag("strong", count .. " trials")), names })
    return position <= MAX_FAILURES and tag("li.failed", { heading, tag("pre", message) })
  end)
  items[#items + 1] = #messages > MAX_FAILURES
    and tag("li", "And " .. cells.count(#messages - MAX_FAILURES, "other error") .. ".")
  return section("Failed trials", list_card(items))
end

---@param purpose string
---@param words string[]?
---@return tectum.Html|false
local function command(purpose, words)
  return words ~= nil and tag("li", { tag("p.muted", purpose), tag("pre.command", markup.command_line(words)) })
end

---@param title string
---@param content any
---@return tectum.Html
local function folded(title, content)
  return tag("details.card", { tag("summary", title), content })
end

--- Names and values, folded away.
---@param title string
---@param values table<string, any>?
---@return tectum.Html|false
local function folded_table(title, values)
  local rows = each(tables.keys(values or {}), function(name)
    return tag("tr", { tag("th", { scope = "row", name }), tag("td", cells.text((values or {})[name])) })
  end)
  return #rows > 0 and folded(title, tag("table", tag("tbody", rows)))
end

---@param run table
---@return tectum.Html|false
local function how_to_rerun(run)
  local hashes = {}
  for _, input in ipairs(run.inputs or {}) do
    hashes[input.path] = input.sha256
  end
  local sweeps = each(run.sweeps, function(sweep, position)
    local axes = {}
    for name, values in pairs(sweep.axes or {}) do
      axes[name] = listed(values)
    end
    return folded_table(#run.sweeps > 1 and "Axes of sweep " .. position or "Axes of the sweep", axes)
  end)
  local place = run.directory and ", in " .. run.directory or ""
  return section("How to rerun", {
    list_card({ command("From the start" .. place, run.rerun), command("Only what is missing", run.resume) }),
    run.script and folded("Script: " .. cells.text(run.script.path), tag("pre", run.script.text)) or false,
    sweeps,
    folded_table("Settings", run.settings),
    folded_table("Inputs, by SHA-256", hashes),
    folded_table("Versions", run.versions),
  })
end

--- Writes `report.html` in the folder, whole or not at all.
---@param folder string
---@param run table Plain data, described in docs/figures.md. Paths are relative to `folder`.
function report.write(folder, run)
  local head = tag("head", {
    tag("meta", { charset = "utf-8" }),
    tag("meta", { name = "viewport", content = "width=device-width, initial-scale=1" }),
    tag("meta", { ["http-equiv"] = "Content-Security-Policy", content = POLICY }),
    tag("title", { run.name or false, ": ", run.state }),
    tag("link", { rel = "icon", href = "data:," }),
    tag("style", html.trusted((require("tectum.report.style")))),
  })
  local videos = each_file(run, folder, "video", function(_, file)
    return tag("li", files.link(file))
  end)
  local main = tag("main", {
    verdicts(run),
    section("Figures", each_file(run, folder, "figure", files.figure)),
    section("Videos", list_card(videos)),
    section("Tables", each_file(run, folder, "table", files.table)),
    failed_trials(run),
    how_to_rerun(run),
  })
  local page = tag("html", { lang = "en", head, tag("body", { header(run), main }) })
  save(folder .. "/report.html", "<!doctype html>\n" .. html.render(page))
end

return report
