// Package engines runs the app's main job in Firefox and in WebKitGTK, the engine
// nearest to an iPhone's. Its tests are behind the build tag "engines".
package engines
