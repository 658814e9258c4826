-- Reports, figures and tables, as other programs read them.
local figures = require("spec.support.figures")
local files = require("spec.support.files")
local json = require("tectum.json")
local uv = require("luv")

--- Opens the report in a frame of a given width, and prints what the browser made of it.
local INSPECTOR = [[
<!doctype html><meta charset="utf-8">
<iframe src="report.html" style="width: WIDTHpx; height: 800px" onload="inspect(this.contentWindow)"></iframe>
<script>
function inspect(frame) {
  const page = frame.document, all = (selector) => [...page.querySelectorAll(selector)];
  const brightness = (color) => color.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0);
  const found = {
    text: page.body.innerText,
    headings: all("h2").map((heading) => heading.textContent),
    injected: all("b, script").length,
    figures: all("img").filter((image) => image.naturalWidth > 0 && image.src.startsWith("data:")).length,
    unfolded: all("details[open]").length,
    ground: brightness(frame.getComputedStyle(page.body).backgroundColor),
    ink: brightness(frame.getComputedStyle(page.body).color),
  };
  all("details").forEach((details) => (details.open = true));
  const room = page.documentElement.clientWidth;
  found.overflowing = all("body *:not(.scroll *)").filter((part) => part.getBoundingClientRect().right > room).length;
  document.body.textContent = encodeURIComponent(JSON.stringify(found));
}
</script>
]]

describe("what a run leaves", function()
  local folder, names
  setup(function()
    folder = files.folder()
    names = figures.save_all(folder)
  end)
  teardown(function()
    files.remove(folder)
  end)

  local function inspect(width, scheme)
    local page = files.write(folder .. "/inspector.html", (INSPECTOR:gsub("WIDTH", width)))
    -- stylua: ignore
    local command = {
      "timeout", "120", "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
      "--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files",
      "--user-data-dir=" .. folder .. "/profile-" .. width .. scheme,
      "--blink-settings=preferredColorScheme=" .. (scheme == "dark" and 0 or 1), "--dump-dom", "file://" .. page,
    }
    command[#command + 1] = uv.getuid() == 0 and "--no-sandbox" or nil -- Root cannot start it otherwise.
    local found = files.output(command):match("<body>(%%7B.-%%7D)%s*</body>"):gsub("%%(%x%x)", function(code)
      return string.char(tonumber(code, 16))
    end)
    return assert(json.decode(found))
  end

  for _, case in ipairs({ { 1280, "light" }, { 340, "dark" } }) do
    it(("reads well in Chromium, %d px wide and %s"):format(case[1], case[2]), function()
      local found = inspect(case[1], case[2])
      assert.same({ "Verdicts", "Figures", "Tables", "Failed trials", "How to rerun" }, found.headings)
      assert.same({ 13, 0, 0, 0 }, { found.figures, found.injected, found.unfolded, found.overflowing })
      for _, label in ipairs(figures.LABELS) do
        assert.matches("\n" .. label .. "\n", found.text, 1, true) -- As an expectation's name.
        assert.matches("\n" .. label .. "\t", found.text, 1, true) -- In a table.
      end
      assert.not_matches("learner.alpha", found.text)
      assert.near(case[2] == "dark" and -0.8 or 0.8, found.ground - found.ink, 0.15)
    end)
  end

  it("has PDFs whose text can be searched", function()
    local text = files.output({ "pdftotext", folder .. "/line.pdf", "-" })
    for _, label in ipairs({ "True error (px)", "prism = flip_y", require("tectum.tables").unpack(figures.LABELS) }) do
      assert.matches(label, text, 1, true)
    end
  end)

  it("is the same in a locale with a decimal comma, and in a path with spaces", function()
    local german = folder .. "/auf Deutsch"
    files.output({ "mkdir", german })
    files.output({ "localedef", "-i", "de_DE", "-f", "UTF-8", folder .. "/de_DE.UTF-8" })
    local script = [[
      assert(os.setlocale("de_DE.UTF-8") and tostring(0.5) == "0,5")
      require("spec.support.figures").save_all(os.getenv("FOLDER"))]]
    files.output({ "env", "LOCPATH=" .. folder, "FOLDER=" .. german, "lua5.4", "-e", script })
    for _, name in ipairs(names) do
      assert.is_true(files.read(folder .. "/" .. name) == files.read(german .. "/" .. name), name)
    end
  end)
end)
