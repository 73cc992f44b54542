#include "CrumpleClient/System.h"

#ifndef _WIN32

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#ifdef __APPLE__
#include <crt_externs.h>
#endif

namespace Crumple
{
namespace Posix
{
constexpr int ConnectWithinMs = 1000;

#ifdef __APPLE__
constexpr int SendFlags = 0;
static char** Environment() { return *_NSGetEnviron(); }
#else
constexpr int SendFlags = MSG_NOSIGNAL;
static char** Environment() { return environ; }
#endif

class FConnection final : public IConnection
{
public:
	~FConnection() override { close(Socket); }

	bool Open(int Port)
	{
		const int On = 1;
		fcntl(Socket, F_SETFD, FD_CLOEXEC);
		fcntl(Socket, F_SETFL, O_NONBLOCK);
		setsockopt(Socket, IPPROTO_TCP, TCP_NODELAY, &On, sizeof On);
#ifdef __APPLE__
		setsockopt(Socket, SOL_SOCKET, SO_NOSIGPIPE, &On, sizeof On);
#endif
		sockaddr_in Address{};
		Address.sin_family = AF_INET;
		Address.sin_port = htons(static_cast<in_port_t>(Port));
		Address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
		if (connect(Socket, reinterpret_cast<sockaddr*>(&Address), sizeof Address) == 0) return true;
		int Error = 0;
		socklen_t Length = sizeof Error;
		return errno == EINPROGRESS && Ready(POLLOUT, ConnectWithinMs)
			&& getsockopt(Socket, SOL_SOCKET, SO_ERROR, &Error, &Length) == 0 && Error == 0;
	}

	int Send(std::string_view Bytes) override { return Moved(send(Socket, Bytes.data(), Bytes.size(), SendFlags)); }

	int Receive(char* Buffer, int Capacity) override
	{
		const ssize_t Count = recv(Socket, Buffer, static_cast<std::size_t>(Capacity), 0);
		return Count == 0 ? -1 : Moved(Count);
	}

	void Wait(double Seconds) override { Ready(POLLIN, static_cast<int>(Seconds * 1000)); }

private:
	static int Moved(ssize_t Count) { return Count < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : static_cast<int>(Count); }

	bool Ready(short Events, int Milliseconds)
	{
		pollfd Watched{Socket, Events, 0};
		return poll(&Watched, 1, Milliseconds) > 0;
	}

	const int Socket = socket(AF_INET, SOCK_STREAM, 0);
};

class FChild final : public IChild
{
public:
	explicit FChild(pid_t InId) : Id(InId) {}

	~FChild() override
	{
		if (Reap(WNOHANG)) return;
		// The whole group, as the command may be a launcher whose child is the server.
		kill(-Id, SIGKILL);
		while (!Reap(0)) {}
	}

	bool HasExited(int& ExitCode) override
	{
		if (!Reap(WNOHANG)) return false;
		ExitCode = WIFSIGNALED(Outcome) ? 128 + WTERMSIG(Outcome) : WEXITSTATUS(Outcome);
		return true;
	}

private:
	bool Reap(int Options)
	{
		if (bReaped) return true;
		const pid_t Found = waitpid(Id, &Outcome, Options);
		bReaped = Found == Id || (Found < 0 && errno != EINTR);
		return bReaped;
	}

	const pid_t Id;
	int Outcome = 0;
	bool bReaped = false;
};

class FSystem final : public ISystem
{
public:
	std::unique_ptr<IConnection> Connect(int Port) override
	{
		auto Connection = std::make_unique<FConnection>();
		if (!Connection->Open(Port)) return nullptr;
		return Connection;
	}

	std::unique_ptr<IChild> Launch(const std::vector<std::string>& Words) override
	{
		std::vector<char*> Arguments;
		for (const std::string& Word : Words) Arguments.push_back(const_cast<char*>(Word.c_str()));
		Arguments.push_back(nullptr);
		posix_spawnattr_t Attributes;
		posix_spawnattr_init(&Attributes);
		posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
		// The server prints its token, which does not belong in the game's log. Its errors still go there.
		posix_spawn_file_actions_t Files;
		posix_spawn_file_actions_init(&Files);
		posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
		posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
		pid_t Id = 0;
		const int Error = posix_spawnp(&Id, Arguments[0], &Files, &Attributes, Arguments.data(), Environment());
		posix_spawn_file_actions_destroy(&Files);
		posix_spawnattr_destroy(&Attributes);
		if (Error != 0) return nullptr;
		return std::make_unique<FChild>(Id);
	}

	int OwnProcessId() override { return getpid(); }

	std::string NewScratchPath() override
	{
		const char* Chosen = std::getenv("TMPDIR");
		std::string Folder = std::string(Chosen && *Chosen ? Chosen : "/tmp") + "/crumple-XXXXXX";
		return mkdtemp(Folder.data()) ? Folder + "/ready.json" : "";
	}

	bool TouchScratch(const std::string& Path) override
	{
		if (mkdir(Path.substr(0, Path.rfind('/')).c_str(), 0700) != 0) return false;
		const int File = open(Path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
		return File >= 0 && close(File) == 0;
	}

	void Pause(int Milliseconds) override { poll(nullptr, 0, Milliseconds); }

	void DiscardScratch(const std::string& Path) override
	{
		unlink(Path.c_str());
		rmdir(Path.substr(0, Path.rfind('/')).c_str());
	}

	bool Load(const std::string& Path, std::string& Contents) override
	{
		const int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
		if (File < 0) return false;
		Contents.clear();
		char Buffer[16384];
		ssize_t Count = 0;
		while ((Count = read(File, Buffer, sizeof Buffer)) > 0) Contents.append(Buffer, static_cast<std::size_t>(Count));
		close(File);
		return Count == 0;
	}
};
}

ISystem& NativeSystem()
{
	static Posix::FSystem System;
	return System;
}
}

#endif
