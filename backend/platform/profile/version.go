package profile

// Version is this build's version. The linker sets that of a release.
var Version = "0.1.0"

// ReleasesURL is where the latest release is described, in the form of GitHub's API.
// The linker sets it, and a build without one offers no check for updates.
var ReleasesURL string
