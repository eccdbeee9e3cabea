# Linting and testing happen with the rest of the workspace, in the root Makefile.
.PHONY: bench

bench:
ifndef ONEREPLY_BIN
	$(MAKE) -C ../.. release
endif
	ONEREPLY_BIN=$(or $(ONEREPLY_BIN),$(abspath ../../target/release/onereply)) cargo run --locked --release -p onereply-client --example bench
