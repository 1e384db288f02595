package profile

// Version is this build's version. The linker sets that of a release.
var Version = "0.1.0"
