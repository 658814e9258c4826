# Formatters and linters. Debian lacks two of them, which are installed under TOOLS unless they are on the PATH.

TOOLS ?= $(BUILD)/tools
STYLUA := $(or $(shell command -v stylua),$(TOOLS)/node_modules/.bin/stylua)
LANGUAGE_SERVER := $(or $(shell command -v lua-language-server),$(TOOLS)/conda/bin/lua-language-server)

$(TOOLS)/node_modules/.bin/stylua:
	$(call install_missing,$(if $(shell command -v npm),,npm))
	npm install --silent --prefix $(TOOLS) @johnnymorganz/stylua-bin@2.5.2

$(TOOLS)/conda/bin/lua-language-server:
	@command -v micromamba >/dev/null || { echo 'The type check needs lua-language-server, or micromamba to fetch it.'; false; }
	micromamba create --quiet --yes --prefix $(abspath $(TOOLS))/conda --override-channels --channel conda-forge \
	  lua-language-server=3.17.1

FILES ?= $(wildcard bindings core drivers experiments scripts spec tools)
C_FILES = $(call find,$(FILES),*.[ch]) $(call find,$(FILES),*.cpp)
LUA_FILES = $(call find,$(FILES),*.lua)
on_c = $(if $(strip $(C_FILES)),@$(1) $(C_FILES))
on_lua = $(if $(LUA_FILES),@$(1) $(LUA_FILES))

.PHONY: format lint lint-packages lint-format lint-lua lint-types lint-c

lint-packages:
	$(call install_missing,$(PACKAGES) $(LINT_PACKAGES))

format: lint-packages $(STYLUA)
	$(call on_c,clang-format-22 -i)
	$(call on_lua,$(STYLUA))

lint: lint-packages $(STYLUA) $(LANGUAGE_SERVER)
	@$(MAKE) -s $(PARALLEL) --keep-going --output-sync lint-format lint-lua lint-types lint-c
	@echo 'lint: no findings'

lint-format:
	$(call on_c,clang-format-22 --dry-run -Werror)
	$(call on_lua,$(STYLUA) --check)

lint-lua:
	$(call on_lua,luacheck --quiet --formatter plain --codes)

# The types of one file depend on the others, so this always reads them all.
lint-types:
	$(if $(LUA_FILES),@tools/check-types.sh $(LANGUAGE_SERVER) $(abspath $(BUILD))/types)

# One goal per C file. A kernel is read with the flags of the widest instruction set.
TIDY_FLAGS = $(LANGUAGE) $(if $(call is_kernel,$*),$(flags_$(lastword $(ISAS)))) \
  $$(pkg-config --cflags lua5.4 $(foreach driver,$(LOADED_DRIVERS),$(libraries_$(driver))))
lint-c: $(addprefix tidy/,$(filter %.c,$(C_FILES)))
tidy/%:
	@clang-tidy-22 --quiet $* -- -fno-caret-diagnostics $(TIDY_FLAGS)
