import Glibc
import TactusCore
import TactusMedia
import TactusMediaLibrary
import TestSupport
import Testing

@testable import TactusCatalogue
@testable import TactusLocalProvider

/// A real library, with real workers, over temporary directories for the music and the state.
@MainActor final class LibraryFixture {
    let music: TemporaryDirectory
    let state: TemporaryDirectory
    let loop: EventLoop
    /// The options of the library, which is created on first use.
    var options: LibraryOptions
    private var openLibrary: MediaLibrary?

    init() throws {
        music = try TemporaryDirectory()
        state = try TemporaryDirectory()
        loop = try EventLoop()
        options = LibraryOptions(stateDirectory: state.path)
        options.worker = Fixtures.mediaWorker
        // A change to the files starts no scan, unless a test of directory watching shortens this interval.
        options.debounceInterval = .seconds(3600)
    }

    /// The registry of all providers.
    var mediaLibrary: MediaLibrary {
        let library = openLibrary ?? MediaLibrary(local: LocalProvider(options: options, loop: loop))
        openLibrary = library
        return library
    }

    /// The local provider.
    var library: LocalProvider { mediaLibrary.local }
    var status: LibraryStatus { openLibrary?.status ?? LibraryStatus() }

    /// Releases the library. The next use opens a new one on the same directories.
    func restart() { openLibrary = nil }

    /// Adds `root` and waits for its scan. Without a `root`, it adds the music directory once and then rescans it.
    func scan(_ root: LibraryRoot? = nil) async throws {
        if root != nil || status.roots.isEmpty { library.add(root ?? LibraryRoot(music.path)) } else { library.scan() }
        try await wait { !status.isScanning }
    }

    func wait(file: String = #fileID, line: Int = #line, until condition: @MainActor () throws -> Bool) async throws {
        try await loop.waitUntil(timeout: .seconds(90), file: file, line: line, condition)
    }

    func items(_ query: BrowseQuery, in range: Range<Int> = 0..<1000) async throws -> [LibraryItem] {
        try await mediaLibrary.items(of: query, in: range)
    }

    func titles(_ query: BrowseQuery) async throws -> [String] { try await items(query).map(\.title) }
    func summary(_ query: BrowseQuery) async throws -> BrowseSummary { try await mediaLibrary.summary(of: query) }
    func tracks(in query: BrowseQuery) async throws -> [Track] { Array(try await mediaLibrary.tracks(in: query)) }

    func resolveTracks(_ paths: Path...) async throws -> ResolvedTracks {
        try await mediaLibrary.resolveTracks(at: paths)
    }

    /// Saves `tracks` as the playlist `name`, and returns the error if that fails.
    func save(_ tracks: some Sequence<Track>, as name: String) async throws -> TactusError? {
        do { try await mediaLibrary.apply(.playlist(name, .replace(TrackList(tracks)))) } catch {
            return TactusError(error)
        }
        return nil
    }

    func search(_ words: String, limit: Int = 9) throws -> [String] {
        try library.access.read { try $0.catalogue.search(words, limit: limit) }.map(\.track.displayTitle)
    }

    /// Returns the English reason of each scan error, by path relative to the music directory.
    func errors() throws -> [Path: String] {
        let errors = try library.access.read { try $0.catalogue.errors(in: 0..<1000) }
        return Dictionary(errors.map { ($0.path.relative(to: music.path) ?? $0.path, $0.reason.description) }) { $1 }
    }

    /// Replaces the worker with a shell `script`, in which `$worker` is the real worker.
    ///
    /// `install` writes the executable: if this process had it open while another thread forked, running it would fail
    /// with ETXTBSY.
    func replaceWorker(with script: String) throws {
        options.worker = state.path / "worker.sh"
        let draft = try state.write("#!/bin/sh\nworker='\(Fixtures.mediaWorker)'\n\(script)\n".utf8, to: "draft.sh")
        _ = try ChildProcess.run("install", ["-m755", draft, options.worker])
    }
}

/// Creates a symbolic link at `path`.
func link(_ path: Path, to target: Path) throws {
    try systemCall("link") { target.withCString { target in path.withCString { symlink(target, $0) } } }
}
