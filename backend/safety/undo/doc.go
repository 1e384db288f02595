// Package undo records what tool calls do to the user's folders, and takes it back.
//
// # Recording
//
// The gate wraps each call that may write in a [Watch]. [Store.Begin] locks the call's folders (its roots), takes a
// snapshot of each file (a node), backs up the content that could be lost (a blob), and saves an intent. A call that
// names its paths has only those backed up. For a shell command the whole folder is protected: each file is cloned,
// copied or hard-linked, as far as the disk and a budget allow, and [Coverage] tells what is left unprotected.
// [Watch.End] scans again, saves the differences as a record, and removes the intent. After a crash the intent is
// still there, and [Store.Recover] finishes the job.
//
// # Undoing
//
// The records of one task make a [Set]. Reading a set folds its records into items, one net change for each file,
// and puts items that can only be undone together into a group. [Store.Undo] and [Store.Redo] first deal with the
// other sets that concern the same files. They then make a plan of moves, save it in an intent, and execute it
// through a staging folder in each root. A file that the user has changed since is never overwritten or removed.
//
// # Pruning
//
// [Store.Prune] drops old sets and the blobs that nothing needs. A file of the user's that only the store still has
// (an orphan) goes to the system's trash, and is never simply deleted.
//
// # The store on disk
//
//	sets/CHAT/SEQ/  a set: its *.record files, and its undo state in "undone" and "notes"
//	kept/           the blobs, named by version
//	folders/        an index for each protected folder
//	intents/        the calls and undos that are under way
//	deleted/        batches of orphans that wait for the trash
//	parcels/        a manifest for each of those batches
//	locks/          a lock file for each folder
//
// Records, indexes, intents, undo states and manifests are in gob, which matches fields by name and silently drops
// the rest. Never rename a field of a stored type. format_test.go lists them all.
//
// # Files
//
//	store.go     the Store, its paths, and saving and loading
//	lock.go      the folders' locks
//	node.go      snapshots, and scanning for them
//	blobs.go     backing up and restoring one file's content
//	protect.go   backing up a whole folder
//	space.go     counting the store's size
//	watch.go     the life of one call
//	putback.go   restoring one file while its call is still watched
//	record.go    comparing before with after
//	doubt.go     marking changes that may be the user's own
//	evidence.go  judging that from the call's text
//	recover.go   intents, and finishing them after a crash
//	history.go   reading a set and its undo state
//	items.go     folding records into items
//	groups.go    grouping items
//	relocate.go  finding folders that have moved since
//	changes.go   listing a set for the user
//	restore.go   Undo and Redo
//	order.go     the other sets that a request depends on
//	plan.go      deciding the moves
//	execute.go   making the moves
//	roots.go     file operations that cannot leave the roots
//	prune.go     dropping sets and blobs
//	orphans.go   sending orphans to the trash
package undo
