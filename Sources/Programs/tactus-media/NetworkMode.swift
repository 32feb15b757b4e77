import TactusDecoding
import TactusFeedProtocol
import TactusNetworkJobs
import TactusRadioBrowserProtocol
import TactusServerClients
import TactusServerProtocol
import TactusWorkerProtocol

/// Runs `network`, which answers each `NetworkJob` until the socket closes. Register a new job here.
func runNetworkMode() throws {
    try NetworkJobServer.serve(
        [
            FetchFeed.self, FetchChapters.self, ParseOPML.self, SignIn.self, SendReport.self, DiscoverDLNAServers.self,
            DescribeDLNAServer.self, ListMirrors.self, FindStations.self, LookUpStation.self,
            ListStationCategories.self,
        ], on: WorkerChannel())
}
