name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The app is the same on every system, so it is built once.
  app:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup target add wasm32-unknown-unknown
      - run: web/build
      - uses: actions/upload-artifact@v4
        with:
          name: app
          path: web/dist/index.html

  build:
    needs: app
    strategy:
      matrix:
        include:
          # Linux binaries are static, so that a Gradescope bundle can carry one.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, flags: -Ctarget-feature=+crt-static }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -Ctarget-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -Ctarget-feature=+crt-static, ending: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: grade${{ matrix.ending }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: app
          path: web/dist
      - run: rustup target add "$TARGET"
      - run: pipx run maturin==1.17.3 build --release --target "$TARGET" --out .
      - run: cargo build --release --locked --features web --target "$TARGET"
      - run: |
          cp "target/$TARGET/release/$BINARY" .
          tar -czf "grade-$TARGET.tar.gz" "$BINARY" LICENSE README.md docs
      - if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: ./grade package --for web --course "Practice labs" --out grade-practice-labs.html
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            grade-*
            *.whl

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" grade-* ./*.whl --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
