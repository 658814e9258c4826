# make                builds the programs, the Lua modules and libtectum; installs nothing
# make demo           runs the closed loop on the simulator
# make test           runs the C checks and the specs
# make test-sanitize  the same under AddressSanitizer and UndefinedBehaviorSanitizer
# make test-system    the C checks on emulated processors, and pages in a browser
# make fuzz           fuzzes the heads' drivers for FUZZ_SECONDS; make test-fuzz is a short, seeded pass
# make bench          times the product, beside OpenCV where it can: every case, or those in CASES
# make lint, format   check or format every file, or those in FILES
#
# Every goal but the first installs the Debian packages that it lacks. See docs/development.md.

BUILD ?= build
CFLAGS ?= -O2 -g

PACKAGES := libc6-dev pkg-config lua5.4 liblua5.4-dev luajit libluajit-5.1-dev lua-argparse lua-dkjson lua-luv lua-yaml \
  libavformat-dev libavcodec-dev libswscale-dev libavutil-dev libcsv-dev nettle-dev \
  libserialport-dev libedit-dev libcairo2-dev libglib2.0-dev fonts-dejavu-core libmicrohttpd-dev libturbojpeg0-dev
TEST_PACKAGES := lua-busted ffmpeg curl
SYSTEM_TEST_PACKAGES := clang-22 binutils-aarch64-linux-gnu libgcc-12-dev-arm64-cross libc6-dev-arm64-cross qemu-user libsimde-dev lua-busted chromium poppler-utils locales \
  qemu-system-x86 v4l-utils curl
BENCH_PACKAGES := curl opencv-doc $(patsubst %,libopencv-%-dev,core imgproc imgcodecs videoio calib3d)
FUZZ_PACKAGES := clang-22 libclang-rt-22-dev llvm-22
LINT_PACKAGES := clang-format-22 clang-tidy-22 lua-check

MAKEFLAGS += --no-print-directory --no-builtin-rules
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
install_missing = @tools/packages.sh install $(1)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: demo test test-sanitize test-system bench clean

include tools/build.mk tools/lint.mk tools/fuzz.mk

demo:
	$(call install_missing,$(PACKAGES))
	@$(MAKE) -s $(PARALLEL) all
	$(BUILD)/bin/tectum demo

SPECS := $(filter-out spec/data/% spec/system/%,$(call find,spec,*_spec.lua))
DATA_SPECS := $(if $(TECTUM_DATA),$(call find,spec/data,*_spec.lua))

test:
	$(call install_missing,$(PACKAGES) $(TEST_PACKAGES))
	@$(MAKE) -s $(PARALLEL) all $(BUILD)/check $(BUILD)/pty_shim.so $(BUILD)/fake_v4l2.so
	@tools/test.sh $(BUILD) '$(ISAS)' '$(SPECS)' '$(DATA_SPECS)'

SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

test-sanitize: export ASAN_RUNTIME = $(shell $(CC) -print-file-name=libasan.so)
test-sanitize: export ASAN_OPTIONS = detect_leaks=1:allocator_may_return_null=1
test-sanitize: export LSAN_OPTIONS = print_suppressions=0:suppressions=$(CURDIR)/tools/sanitized/leaks.txt
test-sanitize: export UBSAN_OPTIONS = print_stacktrace=1
test-sanitize:
	@PATH="$(CURDIR)/tools/sanitized:$$PATH" $(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' TECTUM_DATA=

test-system:
	$(call install_missing,$(PACKAGES) $(SYSTEM_TEST_PACKAGES))
	@$(MAKE) -s $(PARALLEL) all $(BUILD)/check $(BUILD)/check-avx512 $(BUILD)/pty_shim.so $(BUILD)/machine/initrd $(BUILD)/browser/node_modules/playwright-core
	@$(MAKE) -s $(PARALLEL) $(BUILD)/arm/check BUILD=$(BUILD)/arm CC='clang-22 --target=aarch64-linux-gnu'
	@tools/test-system.sh $(BUILD)

LUA ?= lua5.4
BENCH_LUA = LUA_PATH='experiments/bench/?.lua;;' LUA_CPATH='$(BUILD)/$(LUA)/?.so;;' $(LUA)

# These cases have no peer: each is a script of its own in experiments/bench.
SOLO_CASES := results runs view prompt
PEER_CASES = $(filter-out $(SOLO_CASES),$(CASES))

bench:
	$(call install_missing,$(PACKAGES) $(BENCH_PACKAGES))
	@$(MAKE) -s $(PARALLEL) all $(BUILD)/opencv_peer
	$(if $(if $(CASES),$(PEER_CASES),all),@$(BENCH_LUA) experiments/bench/run.lua $(BUILD)/opencv_peer $(PEER_CASES))
	@for case in $(filter $(SOLO_CASES),$(or $(CASES),$(SOLO_CASES))); do \
	  echo; TECTUM_BUILD=$(BUILD) $(BENCH_LUA) experiments/bench/$$case.lua || exit; \
	done

clean:
	rm -rf $(BUILD)
