// A `crumple serve` process that belongs to the game.
#pragma once

#include <cstdint>
#include <optional>

#include "CrumpleClient/System.h"

namespace Crumple
{
struct FServerOptions
{
	/** The words before `serve`. */
	std::vector<std::string> Command;
	/** A project's folder, or a template's name. */
	std::string Project;
	bool bLockstep = false;
	bool bHostPhysics = false;
	std::optional<std::int64_t> Seed;
	/** More arguments of `serve`, such as "--set" and a setting. */
	std::vector<std::string> Arguments;
};

/** Fills in an empty `Command` or `Project` from the server.json in `Folder`. Gives the problem, if there is one. */
CRUMPLE_API std::string ReadServerFile(ISystem& System, const std::string& Folder, FServerOptions& Options);

/** Destroying it stops the server. If the game dies first, the server notices and exits. */
class CRUMPLE_API FServerProcess
{
public:
	FServerProcess(ISystem& InSystem, const FServerOptions& Options);
	~FServerProcess();
	FServerProcess(const FServerProcess&) = delete;
	FServerProcess& operator=(const FServerProcess&) = delete;

	/** Sets `Port` and `Token` once it listens, and `Error` if it could not start or has exited. */
	void Poll();

	int Port = 0;
	int ProcessId = 0;
	std::string Token;
	std::string Error;

private:
	void ReadReadyFile();
	void AskToStop();
	std::string StopPath() const { return ReadyPath + ".stop"; }

	ISystem& System;
	std::string ReadyPath;
	std::unique_ptr<IChild> Child;
};
}
