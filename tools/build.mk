# How the product is built. Sources are found by their place in the tree, so a new file needs no rule.

LUAS := lua5.4 luajit

# C files in a folder named `kernels` are compiled once per instruction set.
ISAS := $(if $(findstring aarch64,$(shell $(CC) -dumpmachine)),neon,sse2 avx2 avx512)
flags_sse2 := -DTEC_ISA=sse2 -DTEC_LANES=4
flags_neon := -DTEC_ISA=neon -DTEC_LANES=4
flags_avx2 := -DTEC_ISA=avx2 -DTEC_LANES=8 -mavx2 -mfma
flags_avx512 := -DTEC_ISA=avx512 -DTEC_LANES=16 -mfma -mavx512f -mavx512bw -mavx512dq -mavx512vl
flags_emulated := -DTEC_ISA=avx512 -DTEC_LANES=16 -mavx2 -mfma -O1 -Wno-psabi -include spec/emulator/avx512.h

# Drivers with heavy libraries are built apart, and load on first use. The others link into the bindings.
LOADED_DRIVERS := $(filter $(notdir $(wildcard drivers/*)),media figure camera view editor)
libraries_editor := libedit
libraries_media := libavformat libavcodec libswscale libavutil
libraries_camera := $(libraries_media)
libraries_figure := cairo glib-2.0
libraries_view := libmicrohttpd libturbojpeg
shared_camera := drivers/v4l2/% $(patsubst %,drivers/media/%.c,convert files source still view)
DRIVER_LIBS := -lcsv -lnettle -lserialport

# ---- Sources ----

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
is_kernel = $(findstring /kernels/,$(1))
objects_of = $(foreach source,$(1),\
  $(patsubst %,$(BUILD)/obj/%/$(source:.c=.o),$(if $(call is_kernel,$(source)),$(ISAS),plain)))

CORE := $(call find,core,*.c)
DRIVERS := $(call find,drivers,*.c)
LINKED_DRIVERS := $(filter-out $(addsuffix /%,$(LOADED_DRIVERS:%=drivers/%)),$(DRIVERS))
BINDINGS := $(sort $(wildcard bindings/*.c bindings/core/*.c))
HOST := $(call find,bindings/host,*.c)
SCRIPTS := $(call find,scripts bindings,*.lua) $(BUILD)/tectum/cdef.lua
CHECKS := spec/check.c $(call find,spec,*_check.c)

# ---- Commands ----

LANGUAGE := -std=c23 --embed-dir=. -D_GNU_SOURCE -Wall -Wextra -Wshadow -Icore -Idrivers -Ibindings -Ispec
COMPILE := $(CC) $(LANGUAGE) -fPIC -fno-semantic-interposition -fno-math-errno -pthread -MMD -MP $(CFLAGS)
KERNEL_FLAGS := -O3 -ffp-contract=fast
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread $(filter %.o,$^) -o $@
USE_CORE = -L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -ltectum -lm

# Starts a recipe: makes the target's folder, and prints a short line or, with V=1, the command.
step = @mkdir -p $(@D); $(if $(V),set -x,printf '%-8s %s\n' '$(1)' '$(2)');

# ---- Rules ----

.PHONY: all packages
all: $(BUILD)/bin/tectum $(BUILD)/bin/tectum-jit $(LUAS:%=$(BUILD)/%/tectum.so) \
  $(LOADED_DRIVERS:%=$(BUILD)/lib/tectum/%.so)

packages:
	@tools/require-compiler.sh $(CC)
	@tools/packages.sh require $(PACKAGES)

# These two are rewritten only when their text changes, so that other flags recompile and a removed source relinks.
FLAGS := $(BUILD)/flags.txt
SOURCES := $(BUILD)/sources.txt
$(FLAGS): export TEXT = $(COMPILE) $(KERNEL_FLAGS) $(foreach isa,$(ISAS),$(flags_$(isa))) $(LDFLAGS)
$(SOURCES): export TEXT = $(CORE) $(DRIVERS) $(BINDINGS) $(HOST) $(SCRIPTS) $(CHECKS)
$(FLAGS) $(SOURCES): packages
	@mkdir -p $(@D); echo "$$TEXT" | cmp -s - $@ || echo "$$TEXT" > $@

$(BUILD)/obj/plain/%.o: %.c $(FLAGS)
	$(call step,compile,$<) $(COMPILE) $(if $(LIBRARIES),$$(pkg-config --cflags $(LIBRARIES))) -c $< -o $@

define isa_rules
$(BUILD)/obj/$(1)/%.o: %.c $(FLAGS)
	$$(call step,compile,$$< ($(1))) $(COMPILE) $(KERNEL_FLAGS) $(flags_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS) emulated,$(eval $(call isa_rules,$(isa))))

$(BUILD)/lib/libtectum.so: $(call objects_of,$(CORE)) $(SOURCES)
	$(call step,link,$@) $(LINK) -shared -Wl,-soname,libtectum.so -Wl,-Bsymbolic -lm

define driver_rules
$(BUILD)/obj/plain/drivers/$(1)/%.o: LIBRARIES := $(libraries_$(1))
$(BUILD)/lib/tectum/$(1).so: $(call objects_of,$(filter drivers/$(1)/% drivers/files/% $(shared_$(1)),$(DRIVERS))) \
  $(BUILD)/lib/libtectum.so
	$$(call step,link,$$@) $$(LINK) -shared $$(USE_CORE) $$$$(pkg-config --libs $(libraries_$(1)))
endef
$(foreach driver,$(LOADED_DRIVERS),$(eval $(call driver_rules,$(driver))))

$(BUILD)/tectum/cdef.lua: core/tectum.h
	$(call step,generate,$@) \
	  { echo 'require("ffi").cdef[['; grep -v '^#include <' $< | $(CC) -E -P -x c -; echo ']]'; } > $@

EMBEDDED := $(filter bindings/core/%,$(BINDINGS)) $(SCRIPTS)
$(BUILD)/modules.c: tools/embed.sh $(SCRIPTS) $(SOURCES)
	$(call step,generate,$@) $< $(EMBEDDED) > $@

# $(1) is the Lua, $(2) the program that embeds it.
define lua_rules
$(BUILD)/obj/$(1)/%.o: %.c $(FLAGS)
	$$(call step,compile,$$< ($(1))) $(COMPILE) -fvisibility=hidden $$$$(pkg-config --cflags $(1)) -c $$< -o $$@
$(BUILD)/$(1)/tectum.so $(BUILD)/bin/$(2): $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(BINDINGS) $(BUILD)/modules.c) \
  $(call objects_of,$(LINKED_DRIVERS)) $(BUILD)/lib/libtectum.so
$(BUILD)/$(1)/tectum.so:
	$$(call step,link,$$@) $$(LINK) -shared -Wl,-z,nodelete $$(USE_CORE) $(DRIVER_LIBS)
$(BUILD)/bin/$(2): $(HOST:%.c=$(BUILD)/obj/$(1)/%.o)
	$$(call step,link,$$@) $$(LINK) $$(USE_CORE) $(DRIVER_LIBS) $$$$(pkg-config --libs $(1))
endef
$(eval $(call lua_rules,lua5.4,tectum))
$(eval $(call lua_rules,luajit,tectum-jit))

# The checks need nothing but the C library, so that they cross-compile.
CHECK_OBJECTS := $(call objects_of,$(CHECKS) $(CORE) $(filter drivers/sim/% drivers/head/wire/%,$(DRIVERS)))
$(BUILD)/check: $(CHECK_OBJECTS) $(SOURCES)
# The same with AVX-512 emulated, and chosen.
$(BUILD)/check-avx512: $(subst /avx512/,/emulated/,$(subst plain/core/base/isa,emulated/core/base/isa,$(CHECK_OBJECTS))) $(SOURCES)
$(BUILD)/check $(BUILD)/check-avx512:
	$(call step,link,$@) $(LINK) -lm

# Never sanitized: it is preloaded into programs that are not.
$(BUILD)/pty_shim.so: spec/emulator/pty_shim.c
	$(call step,compile,$<) $(CC) $(LANGUAGE) -O2 -fPIC -shared $< -o $@

# Likewise.
$(BUILD)/fake_v4l2.so: spec/support/fake_v4l2.c
	$(call step,compile,$<) $(CC) $(LANGUAGE) -O2 -g -fPIC -shared $< -o $@ -lm

$(BUILD)/machine/initrd: tools/machine.sh spec/system/machine/init
	$(call step,generate,$@) $< $(@D)

$(BUILD)/browser/node_modules/playwright-core:
	@tools/packages.sh install $(if $(shell command -v npm),,npm)
	$(call step,fetch,playwright-core) npm install --silent --prefix $(BUILD)/browser playwright-core@1.66.1

$(BUILD)/opencv_peer: experiments/bench/opencv_peer.cpp
	$(call step,compile,$<) $(CXX) -std=c++23 -O3 -march=native -fno-math-errno -fno-trapping-math -fopenmp-simd \
	  -isystem /usr/include/opencv4 $< -o $@ $(addprefix -lopencv_,core imgproc imgcodecs videoio calib3d)

-include $(call find,$(BUILD)/obj,*.d)
