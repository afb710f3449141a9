package openclaw

// BrowserTool is OpenClaw's one tool for driving a browser.
const BrowserTool = "browser"

// BrowserTypes reports whether a parameter of BrowserTool, at any depth, is
// entered into a page's form, rather than being an address, a selector or a script.
func BrowserTypes(key string) bool {
	return key == "text" || key == "value" || key == "values" || key == "promptText"
}

// MayShowPage reports whether a tool's result can be BrowserTool's, directly or passed on.
func MayShowPage(tool string) bool {
	return tool == BrowserTool || tool == "tool_call" || tool == codeModeExec
}
