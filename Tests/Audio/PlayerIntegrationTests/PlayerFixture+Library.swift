import PlayerTestSupport
import TactusCatalogue
import TactusCore
import TactusLocalProvider
import TactusMedia
import TestSupport

extension PlayerFixture {
    /// Returns a library that has scanned the fixture's `music` directory.
    func makeScannedLibrary() async -> LocalProvider {
        var options = LibraryOptions(stateDirectory: directory.path / "state")
        options.worker = Fixtures.mediaWorker
        options.debounceInterval = .seconds(3600)
        let library = LocalProvider(options: options, loop: manual.loop)
        isBusyElsewhere = { [weak library] in
            library.map { $0.pendingQueryCount + $0.pendingJobCount > 0 || $0.status.isScanning } ?? false
        }
        library.add(LibraryRoot(directory.path / "music"))
        library.scan()
        await manual.settle()
        return library
    }
}
