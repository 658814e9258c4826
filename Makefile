BUILD ?= build
CFLAGS ?= -O2 -g
LUAS := lua5.4 luajit

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))

# ---- Sources. C files in a folder named `kernels` are compiled once per instruction set. ----

ISAS := $(if $(findstring aarch64,$(shell $(CC) -dumpmachine)),neon,sse2 avx2 avx512)
flags_sse2 := -DTEC_LANES=4
flags_neon := -DTEC_LANES=4
flags_avx2 := -DTEC_LANES=8 -mavx2 -mfma
flags_avx512 := -DTEC_LANES=16 -mfma -mavx512f -mavx512bw -mavx512dq -mavx512vl

# Drivers with heavy libraries are built apart, and load on first use.
LOADED_DRIVERS := $(filter $(notdir $(wildcard drivers/*)),media figure)
packages_media := libavformat libavcodec libswscale libavutil
packages_figure := cairo

objects_of = $(foreach source,$(1),$(if $(findstring /kernels/,$(source)),\
  $(ISAS:%=$(BUILD)/obj/%/$(source:.c=.o)),$(BUILD)/obj/plain/$(source:.c=.o)))
CORE := $(call objects_of,$(call find,core,*.c))
DRIVERS := $(call objects_of,$(filter-out $(LOADED_DRIVERS:%=drivers/%/%),$(call find,drivers,*.c)))
DRIVERS := $(filter-out $(foreach d,$(LOADED_DRIVERS),$(call objects_of,$(call find,drivers/$(d),*.c))),$(DRIVERS))
CHECKS := $(call objects_of,spec/check.c $(call find,spec,*_check.c))
BINDINGS := $(wildcard bindings/*.c bindings/core/*.c)
SCRIPTS := $(call find,scripts,*.lua) $(call find,bindings,*.lua) $(BUILD)/tectum/cdef.lua

COMPILE = $(CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -fPIC -fno-semantic-interposition -fno-math-errno \
  -pthread -Icore -Idrivers -Ibindings -Ispec -MMD -MP $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
USE_CORE = -L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -ltectum -lm

.PHONY: all test clean
all: $(BUILD)/bin/tectum $(BUILD)/bin/tectum-jit $(LUAS:%=$(BUILD)/%/tectum.so) \
  $(LOADED_DRIVERS:%=$(BUILD)/lib/tectum/%.so)

$(BUILD)/obj/plain/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(if $(PACKAGES),$(shell pkg-config --cflags $(PACKAGES))) -c $< -o $@

define isa_rules
$(BUILD)/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) -O3 -ffp-contract=fast -DTEC_ISA=$(1) $(flags_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rules,$(isa))))

$(BUILD)/lib/libtectum.so: $(CORE)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,libtectum.so -Wl,-Bsymbolic $^ -lm -o $@

define driver_rules
$(BUILD)/obj/plain/drivers/$(1)/%.o: PACKAGES := $(packages_$(1))
$(BUILD)/lib/tectum/$(1).so: $(call objects_of,$(call find,drivers/$(1),*.c)) | $(BUILD)/lib/libtectum.so
	@mkdir -p $$(@D)
	$$(LINK) -shared $$^ $$(USE_CORE) $$(shell pkg-config --libs $(packages_$(1))) -o $$@
endef
$(foreach driver,$(LOADED_DRIVERS),$(eval $(call driver_rules,$(driver))))

$(BUILD)/tectum/cdef.lua: core/tectum.h
	@mkdir -p $(@D)
	{ echo 'require("ffi").cdef[['; grep -v '^#include <' $< | $(CC) -E -P -x c -; echo ']]'; } > $@

$(BUILD)/modules.c: tools/embed.sh $(wildcard bindings/core/*.c) $(SCRIPTS)
	$^ > $@

define lua_rules
$(BUILD)/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) -fvisibility=hidden $$(shell pkg-config --cflags $(1)) -c $$< -o $$@
objects_$(1) := $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(BINDINGS) $(BUILD)/modules.c) $(DRIVERS)
$(BUILD)/$(1)/tectum.so: $$(objects_$(1)) | $(BUILD)/lib/libtectum.so
	@mkdir -p $$(@D)
	$$(LINK) -shared $$^ $$(USE_CORE) -lcsv -o $$@
$(BUILD)/bin/$(2): $(BUILD)/obj/$(1)/bindings/host/main.o $$(objects_$(1)) | $(BUILD)/lib/libtectum.so
	@mkdir -p $$(@D)
	$$(LINK) $$^ $$(USE_CORE) -lcsv $$(shell pkg-config --libs $(1)) -o $$@
endef
$(eval $(call lua_rules,lua5.4,tectum))
$(eval $(call lua_rules,luajit,tectum-jit))

$(BUILD)/check: $(CHECKS) $(CORE) $(filter $(foreach kind,plain $(ISAS),$(BUILD)/obj/$(kind)/drivers/sim/%),$(DRIVERS))
	$(LINK) $^ -lm -o $@

test: all $(BUILD)/check
	for isa in $(ISAS); do TECTUM_ISA=$$isa $(BUILD)/check || exit; done
	for lua in $(LUAS); do LUA_CPATH='$(BUILD)/'$$lua'/?.so;;' $$lua /usr/bin/busted spec || exit; done

clean:
	rm -rf $(BUILD)

-include $(call find,$(BUILD)/obj,*.d)
