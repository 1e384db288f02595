// Package platform groups what any desktop program needs: its folders, settings, secrets, sentences, network,
// processes and text files, with the code that differs between Windows, macOS and Linux.
//
// A package here imports no other group but chat.
package platform
