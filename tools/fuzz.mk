# A libFuzzer program for each spec/fuzz/NAME_fuzz.c. The link's clock and its waits are the fuzzer's.

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(patsubst spec/fuzz/%_fuzz.c,%,$(wildcard spec/fuzz/*_fuzz.c))
FUZZ_PROGRAMS = $(FUZZ_TARGETS:%=$(BUILD)/fuzz/%)
FUZZ_CC = clang-22 $(LANGUAGE) $(SANITIZE) -fsanitize=fuzzer -Dclock_gettime=fuzz_clock_gettime -Dppoll=fuzz_ppoll
FUZZED := spec/fuzz/fuzz.c core/base/error.c drivers/head/link.c drivers/head/settings.c \
  $(filter-out %/uvc.c,$(wildcard drivers/head/wire/*.c drivers/head/protocols/*.c))

$(BUILD)/obj/fuzz/%.o: %.c tools/fuzz.mk
	$(call step,compile,$< (fuzz)) $(FUZZ_CC) -MMD -MP -c $< -o $@

$(FUZZ_PROGRAMS): $(BUILD)/fuzz/%: $(BUILD)/obj/fuzz/spec/fuzz/%_fuzz.o $(FUZZED:%.c=$(BUILD)/obj/fuzz/%.o)
	$(call step,link,$@) $(FUZZ_CC) $^ -lm -o $@

.PHONY: fuzz test-fuzz
fuzz: FUZZ_OPTIONS = -max_total_time=$(FUZZ_SECONDS)
fuzz: export KEEP_CORPUS = 1
test-fuzz: FUZZ_OPTIONS = -seed=1 -runs=20000
fuzz test-fuzz:
	$(call install_missing,$(FUZZ_PACKAGES))
	@$(MAKE) -s $(PARALLEL) $(FUZZ_PROGRAMS)
	@tools/fuzz.sh '$(FUZZ_OPTIONS)' $(FUZZ_PROGRAMS)
