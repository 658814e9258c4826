# Formatters and linters. Debian lacks three of them, which are installed under TOOLS unless they are on the PATH.

TOOLS ?= $(BUILD)/tools
STYLUA := $(or $(shell command -v stylua),$(TOOLS)/node_modules/.bin/stylua)
BIOME := $(or $(shell command -v biome),$(TOOLS)/biome/node_modules/.bin/biome)
LANGUAGE_SERVER := $(or $(shell command -v lua-language-server),$(TOOLS)/conda/bin/lua-language-server)

$(TOOLS)/node_modules/.bin/stylua:
	$(call install_missing,$(if $(shell command -v npm),,npm))
	npm install --silent --prefix $(TOOLS) @johnnymorganz/stylua-bin@2.5.2

$(TOOLS)/biome/node_modules/.bin/biome:
	$(call install_missing,$(if $(shell command -v npm),,npm))
	npm install --silent --prefix $(TOOLS)/biome @biomejs/biome@2.6.13

$(TOOLS)/conda/bin/lua-language-server:
	@command -v micromamba >/dev/null || { echo 'The type check needs lua-language-server, or micromamba to fetch it.'; false; }
	micromamba create --quiet --yes --prefix $(abspath $(TOOLS))/conda --override-channels --channel conda-forge \
	  lua-language-server=3.17.1

FILES ?= $(wildcard bindings core drivers experiments scripts spec tools)
C_FILES = $(call find,$(FILES),*.[ch]) $(call find,$(FILES),*.cpp)
LUA_FILES = $(call find,$(FILES),*.lua)
WEB_FILES = $(strip $(foreach kind,html css js mjs,$(call find,$(FILES),*.$(kind))))
on_c = $(if $(strip $(C_FILES)),@$(1) $(C_FILES))
on_lua = $(if $(LUA_FILES),@$(1) $(LUA_FILES))
on_web = $(if $(WEB_FILES),@$(1) $(WEB_FILES))

.PHONY: format lint lint-packages lint-format lint-lua lint-types lint-c lint-web

lint-packages:
	$(call install_missing,$(PACKAGES) $(LINT_PACKAGES))

format: lint-packages $(STYLUA) $(if $(WEB_FILES),$(BIOME))
	$(call on_c,clang-format-22 -i)
	$(call on_lua,$(STYLUA))
	$(call on_web,$(BIOME) check --write --linter-enabled=false)

lint: lint-packages $(STYLUA) $(LANGUAGE_SERVER)
	@$(MAKE) -s $(PARALLEL) --keep-going --output-sync lint-format lint-lua lint-types lint-c lint-web
	@echo 'lint: no findings'

lint-format:
	$(call on_c,clang-format-22 --dry-run -Werror)
	$(call on_lua,$(STYLUA) --check)

lint-lua:
	$(call on_lua,luacheck --quiet --formatter plain --codes)

lint-web: $(if $(WEB_FILES),$(BIOME))
	$(call on_web,$(BIOME) check --error-on-warnings)

# The types of one file depend on the others, so this always reads them all.
lint-types:
	$(if $(LUA_FILES),@tools/check-types.sh $(LANGUAGE_SERVER) $(abspath $(BUILD))/types)

# One goal per C file. A kernel is read with the flags of the widest instruction set.
TIDY_FLAGS = $(LANGUAGE) $(if $(call is_kernel,$*),$(flags_$(lastword $(ISAS)))) \
  $$(pkg-config --cflags lua5.4 $(foreach driver,$(LOADED_DRIVERS),$(libraries_$(driver))))
lint-c: $(addprefix tidy/,$(filter %.c,$(C_FILES)))
tidy/%:
	@clang-tidy-22 --quiet $* -- -fno-caret-diagnostics $(TIDY_FLAGS)
