using System;
using System.Threading.Tasks;

namespace Crumple
{
    /// <summary>
    /// Keeps a game connected. It starts the server, connects again after a loss, and replaces a server that has died.
    /// Call <see cref="Update"/> every frame: it raises all the events, and leaves the waiting to another thread.
    /// </summary>
    public sealed class Session : IDisposable
    {
        readonly ServerOptions serverOptions;
        readonly Func<ServerAddress> locate;
        readonly ClientOptions clientOptions;
        Task<(CrumpleClient Client, string Token)> joining;
        DateTime joinedAt;
        string token;
        int failures;

        /// <summary>How often in a row to try again before giving up.</summary>
        public int Retries = 5;
        public TimeSpan RetryDelay = TimeSpan.FromSeconds(0.5);
        /// <summary>A connection that is lost sooner counts as a failed try, so that a server that always dies is given up.</summary>
        public TimeSpan SettledAfter = TimeSpan.FromSeconds(10);

        /// <summary>Null while there is no connection.</summary>
        public CrumpleClient Client { get; private set; }
        public ServerProcess Server { get; private set; }
        public bool Ended { get; private set; }

        /// <summary>With true if the world is a new one, which has nothing that was spawned before.</summary>
        public event Action<CrumpleClient, bool> Connected;
        public event Action<CrumpleException> Disconnected;
        /// <summary>It has given up.</summary>
        public event Action<CrumpleException> Failed;

        /// <summary>With a server of its own.</summary>
        public Session(ServerOptions server, ClientOptions client = null) => (serverOptions, clientOptions) = (server, client);

        /// <summary>With a server that something else starts and stops.</summary>
        public Session(Func<ServerAddress> locate, ClientOptions client = null) => (this.locate, clientOptions) = (locate, client);

        public void Update()
        {
            if (Ended) return;
            try
            {
                if (Client == null) Join();
                Client?.Poll();
            }
            catch (CrumpleException error) when (Client == null || Client.Failure != null)
            {
                HandleFailure(error);
            }
        }

        public void Dispose()
        {
            Ended = true;
            Client?.Dispose();
            Client = null;
            joining?.ContinueWith(late => late.Result.Client.Dispose(), TaskContinuationOptions.OnlyOnRanToCompletion);
            Server?.Dispose();
        }

        void Join()
        {
            joining ??= Begin();
            if (!joining.IsCompleted) return;
            var (attempt, previous) = (joining, token);
            joining = null;
            (Client, token) = attempt.GetAwaiter().GetResult();
            joinedAt = DateTime.UtcNow;
            Connected?.Invoke(Client, token != previous);
        }

        Task<(CrumpleClient, string)> Begin()
        {
            if (serverOptions != null && Server is not { IsRunning: true })
            {
                Server?.Dispose();
                Server = new ServerProcess(serverOptions);
            }
            var find = locate ?? Server.WaitUntilReady;
            var delay = RetryDelay * failures;
            return Task.Run(async () =>
            {
                await Task.Delay(delay);
                var address = find();
                return (new CrumpleClient(address, clientOptions), address.Token);
            });
        }

        void HandleFailure(CrumpleException error)
        {
            if (Ended) return;
            if (Client != null)
            {
                Client = null;
                if (DateTime.UtcNow - joinedAt > SettledAfter) failures = 0;
                Disconnected?.Invoke(error);
            }
            // A server that hangs is of no more use than one that has died.
            if (error.Code == "timeout") Server?.Dispose();
            var fatal = error.Code is "protocol" or "token" || (error.Code == "start" && serverOptions != null);
            if (!fatal && ++failures <= Retries) return;
            Dispose();
            Failed?.Invoke(error);
        }
    }
}
