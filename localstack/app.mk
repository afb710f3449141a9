.PHONY: screenshots

# Takes the pictures in docs/images from the real app.
screenshots:
	localstack/tools.sh chromium
	go test -trimpath -tags screenshots -count=1 ./localstack/suites/screenshots
